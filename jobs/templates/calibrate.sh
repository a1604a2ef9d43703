# shellcheck shell=bash disable=SC2154
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK

mkdir -p "$run_dir" || exit
measured=$("${launcher[@]}" "$wagner" calibrate --store "$store") || exit
printf '%s\n\n%s' "$measured" "$slurm_table" >"$run_dir/site.toml" || exit
echo "Wrote $run_dir/site.toml"
