# Runs a command, which is in "$@", between a raw terminal, $device, and this one, which paces it.
# For each line typed here, a batch of the command's output goes to $device, and "sent BYTES" is
# printed here. "exit CODE" follows the command's end, and "sent 0" its output's.
exec 2>/dev/null 3<&0 4>&1 5<"$device"
cd || exit
{
	"$@" <&5 3<&- 4>&- 5<&-
	echo "exit $?" >&4
} | while read -r _ <&3; do
	echo "sent $(dd bs=4096 count=30 | tee "$device" | wc -c)"
done
