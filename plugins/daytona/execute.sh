# Looks after the command in this script's folder. Each use is safe to repeat.
#   poll OUT ERR MOST: starts the command unless it was started, waits a moment for its end, and
#     prints its status and, as base64, at most MOST bytes of each output from the given positions.
#   clear [kill]: removes the folder, after killing the command's process group if asked.
folder=${0%/*}
cd "$folder" || exit

if [ "$1" = clear ]; then
	if [ "$2" = kill ] && read -r pid <pid; then kill -s KILL -- "-$pid" "$pid"; fi 2>/dev/null
	cd / && exec rm -rf "$folder"
fi

if mkdir started 2>/dev/null; then
	command -v setsid >/dev/null || { echo "The sandbox has no setsid."; exit 1; }
	chmod 700 . && : >out && : >err || exit
	setsid sh -c 'sh ./command <in >out 2>err; echo $? >status' </dev/null >/dev/null 2>&1 &
	echo $! >pid
fi

for pause in 0.01 0.02 0.04 0.08 0.15 0.2; do
	[ -s status ] && break
	sleep $pause
done

# The order matters: a command that ended has its status, and one with a status has all its output.
state=running
if [ -s pid ] && read -r pid <pid && ! grep -qs ') [^Z]' "/proc/$pid/stat"; then state=killed; fi
[ -s status ] && read -r state <status
printf 'paperclip-poll,%s,' "$state"
tail -c "+$2" out | head -c "$4" | base64
printf ,
tail -c "+$3" err | head -c "$4" | base64
printf ,end
