#!/usr/bin/env bash
# The check of action.yml. The inputs arrive as variables, so no shell ever reads them as code.
set -euo pipefail -o noglob

flags=()
for target in ${INPUT_TARGETS:-}; do
  flags+=(--bundle "$target")
done
for arg in ${INPUT_ARGS:-}; do
  flags+=("$arg")
done
paths=()
while read -r path; do
  if [[ -n $path ]]; then paths+=("$path"); fi
done <<< "${INPUT_PATHS:-}"

# A pull request is checked out as a merge, whose first parent is what it would land on. A shallow clone lacks that.
merge_base() {
  local parents
  if git merge-base --end-of-options "$INPUT_BASE" HEAD 2> /dev/null; then return; fi
  parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p')
  if [[ ${GITHUB_EVENT_NAME:-} == pull_request && $parents == *$'\n'* ]] && git fetch --quiet --no-tags --depth=1 origin "${parents%%$'\n'*}"; then
    echo "${parents%%$'\n'*}"
    return
  fi
  echo "crdpolicy: the clone has no merge base with '$INPUT_BASE'; name one as base, and check out with fetch-depth: 0" >&2
  return 2
}

case ${INPUT_COMMAND:=eval} in
  eval) ;;
  diff)
    if ((${#paths[@]} > 1)); then
      echo "crdpolicy: diff takes one path" >&2
      exit 2
    fi
    base=$(INPUT_BASE=${INPUT_BASE:-} merge_base)
    paths=("$base:./${paths[0]:-}" "${paths[0]:-.}")
    ;;
  *)
    echo "crdpolicy: the command is eval or diff" >&2
    exit 2
    ;;
esac

check() {
  "$CRDPOLICY" "$INPUT_COMMAND" "$@" ${flags[@]+"${flags[@]}"} -- ${paths[@]+"${paths[@]}"} < /dev/null
}

if [[ -n ${INPUT_OUT:-} ]]; then exec > "$INPUT_OUT"; fi
status=0
check --output "${INPUT_FORMAT:-github}" --fetch="${INPUT_FETCH:-false}" || status=$?
if [[ $status -le 1 && -n ${GITHUB_STEP_SUMMARY:-} && ${INPUT_SUMMARY:-true} == true ]]; then
  check --output markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
fi
exit "$status"
