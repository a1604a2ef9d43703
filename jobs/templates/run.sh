# shellcheck shell=bash disable=SC2154
# shellcheck disable=SC2317
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK

# USR1 warns of the time limit; TERM comes with scancel or preemption. Both make the ranks stop.
stop_ranks() {
  signal=$1
  [[ -z $ranks ]] || kill -USR1 "$ranks" 2>/dev/null
}
signal='' ranks=''
trap 'stop_ranks USR1' USR1
trap 'stop_ranks TERM' TERM

seconds_left=$("$wagner" job begin "$run_dir" "${budget[@]}") || exit
if [[ $keep_lists == copy ]]; then
  "${launcher[@]}" "$wagner" job restore-stores "$run_dir" "${store[@]}" "${copies[@]}"
fi

# In the background, because the shell runs no trap while it waits for a command.
if [[ -z $signal ]]; then
  "${launcher[@]}" "$wagner" "${arguments[@]}" --run-dir "$run_dir" "${store[@]}" \
    ${seconds_left:+--time-limit "$seconds_left"} &
  ranks=$!
  wait "$ranks"
  # A run survives a kill, so ranks that are slow to stop must not cost the requeue.
  timeout "$stop_seconds" tail --pid="$ranks" -s 0.1 -f /dev/null || kill -KILL "$ranks"
  ranks=''
fi

if [[ -n $keep_lists && $signal != TERM ]]; then
  "${launcher[@]}" "$wagner" job clear-stores "$run_dir" "${store[@]}" "${copies[@]}"
fi

# A launcher's exit status is unreliable after a signal, so the run directory decides.
"$wagner" job end "$run_dir" ${signal:+--signalled}
verdict=$?
if ((verdict == 75)) && [[ $signal != TERM ]]; then
  job=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
  scontrol requeue "${job:-$SLURM_JOB_ID}" && exit
  echo "Slurm refused to requeue. Submit again with --run-dir to go on." >&2
elif ((verdict == 0)) && [[ -n $array_dir ]]; then
  # A hard link fails if the name exists, so the first solution stays.
  ln "$run_dir/solutions.json" "$array_dir/solutions.json" 2>/dev/null ||
    cp -n "$run_dir/solutions.json" "$array_dir/solutions.json"
  "$wagner" cancel "$array_dir"
fi
exit "$verdict"
