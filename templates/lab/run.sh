#!/bin/sh -e
# Each run starts in a clean copy of this folder. A case arrives as JSON on stdin, and as
# "$LAB_CASE_<COLUMN>". To report metrics, end with one line of JSON: {"correct": true, "cost": 0.02}
{{command}}
