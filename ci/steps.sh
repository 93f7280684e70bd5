# Timed steps, and the table of them that ends a run. Sourced by setup.sh.

# A script that another one calls adds to that one's table.
if [[ -z ${PLUMBLINE_STEPS:-} ]]; then
  PLUMBLINE_STEPS=$(mktemp)
  export PLUMBLINE_STEPS
  owns_table=true
fi

as_minutes() {
  printf '%d:%02d' $(($1 / 60)) $(($1 % 60))
}

end_step() {
  local taken
  taken=$(as_minutes $((SECONDS - step_start)))
  echo "    $taken$1"
  printf '%7s  %s\n' "$taken" "$step_title$1" >>"$PLUMBLINE_STEPS"
  step_title=
}

# step TITLE COMMAND...
step() {
  step_title=$1 step_start=$SECONDS
  echo "==> $1"
  "${@:2}"
  end_step ""
}

print_steps() {
  [[ -z ${step_title:-} ]] || end_step " (failed)"
  [[ -n ${owns_table:-} ]] || return 0
  printf '\n%7s  %s\n' min:s step
  cat "$PLUMBLINE_STEPS"
  printf '%7s  in all, on %s cores\n' "$(as_minutes "$SECONDS")" "$(nproc)"
  rm "$PLUMBLINE_STEPS"
}
trap print_steps EXIT

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) && return
  tail -n 60 <<<"$output" >&2
  echo "failed: $*" >&2
  return 1
}
