#!/usr/bin/env bash
# The last step of action.yml. The inputs arrive as variables, so no shell ever reads them as code.
set -euo pipefail -o noglob

args=(eval --output "${INPUT_FORMAT:-github}")
for target in ${INPUT_TARGETS:-}; do
  args+=(--bundle "$target")
done
for arg in ${INPUT_ARGS:-}; do
  args+=("$arg")
done
args+=(--)
while read -r path; do
  if [[ -n $path ]]; then args+=("$path"); fi
done <<< "${INPUT_PATHS:-}"

if [[ -n ${INPUT_OUT:-} ]]; then exec > "$INPUT_OUT"; fi
exec "$CRDPOLICY" "${args[@]}" < /dev/null
