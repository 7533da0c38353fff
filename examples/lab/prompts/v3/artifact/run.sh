#!/bin/sh
exec "$LAB_DIR/ask.sh" prompt.txt
