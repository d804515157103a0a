# shellcheck shell=bash disable=SC2015,SC2238
# What Coppice does on a host. It is sent anew for each command, after the COP_ variables and before
# the call of one do_ function. It answers in marked lines, since login scripts print too.

COP_FOLDER=$COP_DIRECTORY/$COP_NAME
COP_DATA=coppice-data-$UID

say() {
    local line
    while IFS= read -r line; do printf '\n@coppice %s %s\n' "$1" "$line"; done <<<"$2"
}

# A failure quotes standard error from here on.
hush() {
    echo '@coppice' >&2
}

fail() {
    say fail "$1"
    exit 1
}

run_preamble() {
    [[ $COP_PREAMBLE ]] || return 0
    local COP_HERE=$PWD
    cd || true
    eval "$COP_PREAMBLE" </dev/null >&2 || fail 'the preamble failed'
    set +eu
    cd "$COP_HERE" || true
    COP_PREAMBLE=
    hush
}

is_ours() {
    [[ ! -L $COP_FOLDER && $(cat "$COP_FOLDER/owner" 2>/dev/null) == "$COP_TOKEN" ]]
}

enter() {
    is_ours && cd "$COP_FOLDER" || fail "the job's folder $COP_FOLDER is gone"
}

# A working directory that is missing too may only be unmounted.
is_gone() {
    [[ -d $COP_DIRECTORY && ! -e $COP_FOLDER ]]
}

checksum() {
    local sum
    sum=$(sha256sum <"$1") && echo "${sum%% *}"
}

## Checks

do_hello() {
    say who "$(id -un)@$HOSTNAME"
}

do_check_directory() {
    local probe
    mkdir -p -- "$COP_DIRECTORY" && probe=$(mktemp "$COP_DIRECTORY/.coppice-XXXXXX") ||
        fail "cannot write in $COP_DIRECTORY"
    local status=0
    echo 'a test' >"$probe" || status=1
    rm -f "$probe"
    ((status == 0)) || fail "cannot write in $COP_DIRECTORY"
    say path "$COP_DIRECTORY"
    say free "$(df -Pk "$COP_DIRECTORY" | awk 'NR == 2 { print $4 }')"
}

do_version() {
    local version
    run_preamble
    command -v -- "$1" >/dev/null || fail "there is no program $1"
    version=$("$1" --version </dev/null) || fail "$1 does not run"
    say version "$version"
    say home "$HOME"
}

do_backends() {
    run_preamble
    say output "$("$1" backends --json </dev/null)"
}

# do_try COMMAND...
do_try() {
    local output
    run_preamble
    command -v -- "$1" >/dev/null || fail "there is no $1"
    output=$(timeout 60 "$@" </dev/null 2>&1) || {
        # Open MPI frames its messages, and starts with the cause.
        grep -Ev '^-*$' <<<"$output" | head -n 4 >&2
        fail "$1 failed"
    }
    say output "$output"
}

do_try_script() {
    run_preamble
    sbatch --test-only <<<"$1" >&2 || fail 'sbatch refuses a job with these resources'
}

# do_feed TEXT COMMAND...
do_feed() {
    local output
    run_preamble
    output=$("${@:2}" <<<"$1") || fail "$2 failed"
    say output "$output"
}

## Files

need_files() {
    local file
    for file; do [[ -r $file ]] || fail "there is no file $file, or it cannot be read"; done
}

do_open() {
    need_files "$@"
    is_ours && return
    mkdir -p -- "$COP_DIRECTORY" || fail "cannot make $COP_DIRECTORY"
    # A lost connection may have left it empty.
    rmdir -- "$COP_FOLDER" 2>/dev/null
    mkdir -m 700 -- "$COP_FOLDER" || is_ours || fail "cannot make $COP_FOLDER"
    echo "$COP_TOKEN" >"$COP_FOLDER/owner" && return
    rm -f -- "$COP_FOLDER/owner"
    rmdir -- "$COP_FOLDER"
    fail "cannot write in $COP_DIRECTORY"
}

# do_link PATH CHECKSUM: makes PATH stand for that content, and says whether it is here already.
do_link() {
    enter
    [[ -d ../$COP_DATA ]] || mkdir -m 700 "../$COP_DATA" || [[ -d ../$COP_DATA ]] ||
        fail "cannot write in $COP_DIRECTORY"
    [[ -O ../$COP_DATA ]] || fail "$COP_DIRECTORY/$COP_DATA belongs to another user"
    mkdir -p -- "$(dirname -- "$1")" && ln -sfn -- "$COP_DIRECTORY/$COP_DATA/$2" "$1" ||
        fail "cannot write in $COP_FOLDER"
    if [[ -f $1 && $(checksum "$1") == "$2" ]]; then say present yes; fi
}

# do_receive NAME CHECKSUM SIZE
do_receive() {
    local part=upload.$HOSTNAME.$$ problem
    enter
    if ! head -c "$3" >"$part"; then
        problem="cannot store $1 in $COP_DIRECTORY"
    elif [[ $(checksum "$part") != "$2" ]]; then
        problem="$1 arrived with another checksum; it may have changed while it was sent"
    elif ! mv -f "$part" "../$COP_DATA/$2"; then
        problem="cannot store $1 in $COP_DIRECTORY"
    fi
    rm -f "$part"
    [[ ! $problem ]] || fail "$problem"
}

do_list() {
    is_gone && say gone yes && return
    enter
    say file "$(ls -d out-* 2>/dev/null)"
}

# do_send FILE OFFSET
do_send() {
    local size sum
    enter
    size=$(stat -Lc %s -- "$1") || fail "$1 is missing from $COP_FOLDER"
    sum=$(awk -v name="$1" '$2 == name { print $1 }' checksums 2>/dev/null)
    say checksum "${sum:-$(checksum "$1")}"
    say size "$size"
    say bytes $((size - $2))
    tail -c +$(($2 + 1)) -- "$1" | head -c $((size - $2))
}

# The mark goes last, so that a removal that is cut short can be repeated.
remove_folder() {
    find "./$COP_NAME" -xdev -mindepth 1 ! -path "./$COP_NAME/owner" -delete &&
        rm -f "$COP_NAME/owner" || return
    rmdir "$COP_NAME" || ! echo "$COP_TOKEN" >"$COP_NAME/owner"
}

do_clean() {
    local sums sum
    [[ -e $COP_FOLDER ]] && ! rmdir -- "$COP_FOLDER" 2>/dev/null || return 0
    is_ours || fail "$COP_FOLDER is not marked as this job's, so it is left alone"
    cd "$COP_DIRECTORY" || fail "cannot enter $COP_DIRECTORY"
    sums=$(find "./$COP_NAME" -lname "*/$COP_DATA/*" -printf '%l\n' | grep -Eo '[0-9a-f]{64}$')
    for sum in $sums; do
        [[ $(find ./coppice-* -path "./$COP_NAME" -prune -o -lname "*/$COP_DATA/$sum" -print \
            2>/dev/null) ]] || rm -f "$COP_DATA/$sum"
    done
    # The job's last processes may still be leaving.
    remove_folder 2>/dev/null || { sleep 1 && remove_folder; } || fail "cannot remove $COP_FOLDER"
    rmdir "$COP_DATA" 2>/dev/null
}

## Schedulers. Each can start a job, find its id again, tell its state in Slurm's words and stop it.

# sbatch lets its environment overrule the script.
slurm_start() {
    local pair log=log
    unset SBATCH_WAIT SBATCH_ARRAY_INX SBATCH_ERROR
    for pair in partition=PARTITION account=ACCOUNT time=TIMELIMIT mem=MEM_PER_NODE gres=GRES; do
        ! grep -q "^#SBATCH --${pair%=*}=" job.sh || unset "SBATCH_${pair#*=}"
    done
    # Slurm expands % in the whole path, unless it has a backslash, and then removes those.
    [[ $PWD != *[%\\]* ]] || log=$(pwd | sed 's/\\/&&/g; s/$/\/\\log/')
    sbatch --parsable --job-name="$COP_NAME" --output="$log" --no-requeue job.sh
}

slurm_queue() {
    env -u SQUEUE_PARTITION -u SQUEUE_ACCOUNT -u SQUEUE_USERS -u SQUEUE_QOS \
        squeue --noheader --all --states=all --name="$COP_NAME" "$@"
}

# Slurm lists some of the jobs that it refuses, as failed.
slurm_find() {
    slurm_queue --user="$UID" --format='%i %T' | awk '$2 != "FAILED" { print $1 }'
    cat started 2>/dev/null
}

slurm_state() {
    local answer
    if ! answer=$(slurm_queue --jobs="$1" --format='%T %r' 2>&1); then
        [[ $answer == *'Invalid job id'* ]] || { echo "UNKNOWN ${answer//$'\n'/ }" && return; }
    fi
    grep -Em1 '^[A-Z_]+ ' <<<"$answer" ||
        sacct --noheader --allocations --parsable2 --jobs="$1" --name="$COP_NAME" --format=State \
            2>/dev/null | grep -Eom1 '^[A-Z_]+' || echo GONE
}

slurm_stop() {
    unset "${!SCANCEL_@}"
    scancel --name="$COP_NAME" "$1" || [[ $(slurm_state "$1") == GONE ]] || fail 'scancel failed'
}

# mpirun gives each rank a process group, but all stay in the job's session.
none_stop_session() {
    local tries
    kill -TERM -- "-$1" 2>/dev/null
    for ((tries = 0; tries < 50; tries++)); do
        # shellcheck disable=SC2009 # pgrep would count the dead too
        ps -o stat= -s "$1" | grep -qv Z || return 0
        sleep 0.2
    done
    pkill -KILL -s "$1"
}

# Stands in for a scheduler. It works through files, since the next login may be on another node.
none_supervise() {
    local name=$0 limit=$1 job
    setsid bash job.sh "$name" >log 2>&1 &
    job=$!
    echo "$job" >session
    echo $$ | tee supervisor
    exec >/dev/null 2>&1
    while kill -0 "$job"; do
        ((limit > 0 && SECONDS > limit)) && : >timeout
        [[ -e cancelled || -e timeout ]] && kill "$job" && break
        ((SECONDS % 10)) || touch -c node
        sleep 0.5
    done
    none_stop_session "$job"
    wait "$job"
    local status=$?
    [[ -s exit ]] || echo "$status" >exit
}

none_start() {
    unset SLURM_JOB_ID
    local script id
    script="$(declare -f none_supervise none_stop_session); none_supervise \"\$1\""
    echo "$HOSTNAME" >node || return
    id=$(setsid bash -c "$script" "$COP_NAME" "$COP_SECONDS" &)
    echo "$id"
}

none_find() {
    cat supervisor
}

# Whether the process whose id is in that file still is this job's, on this node.
none_is_running() {
    [[ $(<node) == "$HOSTNAME" ]] && grep -qsaF -- "$COP_NAME" "/proc/$(<"$1")/cmdline"
}

none_state() {
    if [[ ! -s exit ]]; then
        none_is_running supervisor || none_is_running session ||
            [[ $(<node) != "$HOSTNAME" && $(find node -mmin -10) ]] && echo RUNNING && return
    fi
    if [[ -e timeout ]]; then echo TIMEOUT; else echo GONE; fi
}

none_stop() {
    ! none_is_running session || none_stop_session "$(<session)"
}

## Jobs

# Gives the id that the holder of the claim got. Fails if it got none.
await_id() {
    local tries holder
    holder=$(readlink claim) || return
    for ((tries = 0; tries < 600; tries++)); do
        [[ -e answered ]] && break
        [[ $holder != "$HOSTNAME "* || -d /proc/${holder#* } ]] || break
        sleep 0.5
    done
    # sbatch can time out, or be killed, after Slurm has taken the job.
    grep -Esom1 '^[0-9]+' id || "${COP_SCHEDULER}_find" 2>/dev/null | grep -Em1 '^[0-9]+$' |
        tee id 2>/dev/null | grep .
}

say_submission() {
    local id
    if id=$(await_id); then
        say id "$id"
    elif [[ -e cancelled ]]; then
        say cancelled yes
    else
        cat refusal >&2 2>/dev/null
        fail 'the job was not accepted'
    fi
}

do_recall() {
    is_ours && cd "$COP_FOLDER" && [[ -L claim ]] || return 0
    [[ -s id ]] || run_preamble
    say_submission
}

# do_submit JOB SCRIPT. Only the first call makes the claim; the others give what it got. Its holder
# writes only to files, so that it comes to its end even if the connection does not.
do_submit() {
    enter
    [[ -s id ]] || run_preamble
    if [[ ! -L claim ]] && ln -s "$HOSTNAME $$" claim; then
        [[ ! -e cancelled ]] && printf %s "$1" >job.json && printf %s "$2" >job.sh &&
            : >events && { "${COP_SCHEDULER}_start" </dev/null >id 2>refusal; }
        : >answered
    fi
    say_submission
}

# Sends the whole lines after byte $offset. Of a phase's progress only the last line is of use.
relay_events() {
    local size lines
    size=$(stat -c %s events 2>/dev/null) && ((size > offset)) || return 0
    lines=$(tail -c +$((offset + 1)) events | head -c $((size - offset)) |
        LC_ALL=C awk -v at="$offset" -v size="$size" '
            function flush() { if (held != "") print "@coppice event " held; held = "" }
            at + length($0) >= size { exit }
            { at += length($0) + 1; step = match($0, /"event":"progress","phase":"[^"]*"/) }
            { step = step ? substr($0, RSTART, RLENGTH) : NR }
            step != last { flush() }
            { held = $0; last = step }
            END { flush(); printf "@coppice offset %.0f", at }')
    offset=${lines##* }
    printf '\n%s\n' "$lines"
}

# report ID. The scheduler comes first, so that the files are no older than what it says.
report() {
    local state=COMPLETED tries
    if [[ $(cat exit 2>/dev/null) != 0 ]]; then
        [[ $COP_SCHEDULER == none ]] || run_preamble
        state=$("${COP_SCHEDULER}_state" "$1")
    fi
    # A network file system may show another node's files late.
    for ((tries = 0; tries < 60; tries++)); do
        [[ $state == COMPLETED* && ! -s exit && ! -e result.h5 ]] || break
        sleep 1
        ls >/dev/null
    done
    relay_events
    say state "$state"
    [[ ! -s exit ]] || say exit "$(<exit)"
    [[ ! -e started ]] || say started yes
    [[ ! -e cancelled ]] || say cancelled yes
    [[ ! -e result.h5 ]] || say result yes
    [[ -e result.h5 || ($state == @(PENDING|RUNNING)* && ! -s exit) ]] && return
    say log "$(tail -n 20 log 2>/dev/null | tail -c 4000 | tr -d '\0')"
    say signs "$(grep -aEm 20 'srun: error|slurmstepd|No space left|quota exceeded' log 2>/dev/null)"
    say disk "$({ LC_ALL=C head -c 65536 /dev/zero >"probe.$$"; } 2>&1)"
    rm -f "probe.$$"
}

# do_watch ID OFFSET SECONDS STATE. Follows the files, and asks the scheduler only at the end.
do_watch() {
    local offset=$2 end=$((SECONDS + $3)) pause=0.1 rounds=0
    is_gone && say gone yes && return
    enter
    while ((SECONDS < end)) && [[ ! -s exit ]]; do
        [[ $4 == queued && -e started ]] && break
        [[ $COP_SCHEDULER == none && $(none_state) != RUNNING ]] && break
        [[ $4 == queued ]] || relay_events
        ((SECONDS < 3)) || pause=0.5
        sleep $pause
        # sshd keeps the session of a follower that has left, and only writing tells of that.
        ((++rounds % 4)) || echo || exit
        [[ -e cancelled ]] && sleep 1 && break
    done
    report "$1"
}

# do_cancel ID OFFSET. The id is empty if the answer to the submission never came.
do_cancel() {
    local id tries offset=$2
    [[ $COP_SCHEDULER == none ]] || run_preamble
    if [[ ! -e $COP_FOLDER ]]; then
        [[ $COP_SCHEDULER == none || ! $1 ]] || slurm_stop "$1"
        return
    fi
    is_ours || [[ $1 ]] || return 0
    enter
    [[ -s exit ]] || : >cancelled
    id=$(await_id) || return 0
    [[ -s exit ]] || "${COP_SCHEDULER}_stop" "$id"
    for ((tries = 0; tries < 20; tries++)); do
        [[ $("${COP_SCHEDULER}_state" "$id") == @(RUNNING|COMPLETING)* ]] || break
        sleep $((tries / 4)).3
    done
    say id "$id"
    report "$id"
}
