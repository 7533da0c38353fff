#!/bin/sh
# A STAND-IN for a model, so that the example needs no key and costs nothing. It looks for kind words
# on the last line of its input, and heeds "not" only if the lines above mention negation.
awk '
  { instructions = instructions review; review = tolower($0) }
  END {
    kind = review ~ /good|great|sturdy|comfortable|reliable/
    if (instructions ~ /negation/ && review ~ / not /) kind = !kind
    print kind ? "positive" : "negative"
  }'
