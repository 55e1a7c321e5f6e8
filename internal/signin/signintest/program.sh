#!/bin/sh
# A stand-in for Claude Code and Codex on a subscription. Copy it to a file named claude or
# codex: the name chooses which one it imitates. It reaches no provider.
#
# The login is the file fake-login in the config folder: $CLAUDE_CONFIG_DIR or ~/.claude,
# $CODEX_HOME or ~/.codex. Create it for a user who is signed in already; remove it to expire it.
#
#   claude auth login   shows a link and asks for a code. good-code signs in. Another code is
#                       asked for again or, if it has a # in it, fails the sign-in.
#   codex login         drops any login and shows a link, with --device-auth a code too. It signs
#                       in once a file named fake-approval is in $HOME or the config folder, and
#                       removes that file. Create it before or after the link appears.
#   claude auth status, claude auth logout, codex login status, codex logout, --version
#
# Anything else is a run. It fails if it is given a base URL or a token, and as signed out if
# there is no login. It plays these lines of its prompt, only those after "## New comments" if
# there are any, and given none it finishes the task:
#
#   script: say TEXT
#   script: run COMMAND      in sh, with the run's variables
#   script: finish COMMENT   marks the task as done, with curl
#   script: fail 429         the plan's limit is reached, for an hour
#   script: fail 401         the login has expired
#   script: cut              the provider cannot be reached
#
# A run that completes uses 1000 input, 200 cached and 50 output tokens.
set -u

program=${0##*/}
case $program in
claude) folder=${CLAUDE_CONFIG_DIR:-$HOME/.claude} ;;
codex) folder=${CODEX_HOME:-$HOME/.codex} ;;
*) echo "Name this file claude or codex." >&2; exit 2 ;;
esac
login=$folder/fake-login
model=claude-sonnet-4-5

sign_in() { mkdir -p "$folder" && : >"$login"; }

claude_login() {
	link='https://sign-in.invalid/claude/authorize?state=fake'
	printf 'Opening browser to sign in…\nIf the browser didn'\''t open, visit:\n'
	printf '\033]8;;%s\007\033[94m%s\033[39m\033]8;;\007\n' "$link" "$link"
	while printf 'Paste code here if prompted > ' && read -r code; do
		case $code in
		good-code) sign_in; printf '\nFinishing sign-in…\nLogin successful.\n'; exit 0 ;;
		*'#'*) printf '\nFinishing sign-in…\nCouldn'\''t log in: The sign-in service refused the code.\n'; exit 1 ;;
		*) printf '\nThat doesn'\''t look like the full code.\n' ;;
		esac
	done
	exit 1
}

codex_login() {
	rm -f "$login"
	if [ "${1:-}" = --device-auth ]; then
		printf '1. Open this link\n   \033[94mhttps://sign-in.invalid/codex/device\033[0m\n\n'
		printf '2. Enter this one-time code\n   \033[94mFAKE-12345\033[0m\n'
	else
		printf 'Starting local login server on http://localhost:1455.\nNavigate to this URL to authenticate:\n\n'
		printf 'https://sign-in.invalid/codex/authorize?state=fake\n\n'
	fi
	until rm "$folder/fake-approval" 2>/dev/null || rm "$HOME/fake-approval" 2>/dev/null; do sleep 0.05; done
	sign_in
	echo 'Successfully logged in'
}

status() {
	if [ -e "$login" ]; then
		by_program '{"loggedIn":true,"authMethod":"claude.ai"}' 'Logged in using ChatGPT'
	else
		by_program '{"loggedIn":false,"authMethod":"none"}' 'Not logged in'
		exit 1
	fi
}

# by_program prints its first argument as claude and its second as codex.
by_program() { if [ "$program" = claude ]; then printf '%s\n' "$1"; else printf '%s\n' "$2"; fi; }

# json prints its argument as a JSON string.
json() {
	printf '%s\n' "$1" | tr '\t' ' ' | tr -d '\000-\011\013-\037' | sed 's/[\\"]/\\&/g' |
		awk 'BEGIN { printf "\"" } { printf "%s%s", (NR > 1 ? "\\n" : ""), $0 } END { printf "\"" }'
}

say() {
	text=$(json "$1")
	by_program '{"type":"assistant","message":{"content":[{"type":"text","text":'"$text"'}]}}' \
		'{"type":"item.completed","item":{"id":"text","type":"agent_message","text":'"$text"'}}'
}

calls=0
# call reports running the command $1, and then runs the rest of its arguments.
call() {
	calls=$((calls + 1))
	id=\"call_$calls\" shown=$(json "$1")
	shift
	item='"item":{"id":'$id',"type":"command_execution","command":'$shown
	by_program '{"type":"assistant","message":{"content":[{"type":"tool_use","id":'"$id"',"name":"Bash","input":{"command":'"$shown"'}}]}}' \
		'{"type":"item.started",'"$item"'}}'
	failed=false code=0
	output=$("$@" 2>&1 </dev/null) || code=$? failed=true
	output=$(json "$output")
	by_program '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":'"$id"',"is_error":'$failed',"content":'"$output"'}]}}' \
		'{"type":"item.completed",'"$item"',"exit_code":'$code',"aggregated_output":'"$output"'}}'
}

finish() {
	call 'curl -X PATCH "$PAPERCLIP_API_URL/api/issues/$PAPERCLIP_TASK_ID"' \
		curl -fsS -X PATCH "${PAPERCLIP_API_URL:-}/api/issues/${PAPERCLIP_TASK_ID:-}" \
		-H "Authorization: Bearer ${PAPERCLIP_API_KEY:-}" \
		-H 'Content-Type: application/json' -d '{"status":"done","comment":'"$(json "$1")"'}'
}

# fail ends the run with Claude Code's kinds of error $1 and $2 and message $3, or Codex's message $4.
fail() {
	[ "$program" = codex ] ||
		echo '{"type":"assistant","error":"'"$1"'","api_error":"'"$2"'","is_api_error_message":true,"message":{"content":[{"type":"text","text":"'"$3"'"}]}}'
	by_program '{"type":"result","subtype":"success","is_error":true,"terminal_reason":"api_error","result":"'"$3"'"}' \
		'{"type":"turn.failed","error":{"message":"'"$4"'"}}'
	exit 1
}

signed_out() { fail authentication_failed no_credential 'Not logged in · Please run /login' 'unexpected status 401 Unauthorized'; }

limit_reached() {
	reset=$(($(date +%s) + 3600))
	[ "$program" = codex ] || echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$reset'}}'
	layout='+%b %dth, %Y %I:%M %p'
	clock=$(LC_ALL=C date -d "@$reset" "$layout" 2>/dev/null || LC_ALL=C date -r "$reset" "$layout")
	fail rate_limit usage_limit_reached "You've hit your limit" "You've hit your usage limit. Try again at $clock."
}

run() {
	given=${ANTHROPIC_BASE_URL:-}${ANTHROPIC_API_KEY:-}${ANTHROPIC_AUTH_TOKEN:-}${CLAUDE_CODE_OAUTH_TOKEN:-}
	given=$given${CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR:-}${OPENAI_BASE_URL:-}${OPENAI_API_KEY:-}${CODEX_API_KEY:-}${PAPERCLIP_GATEWAY_TOKEN:-}
	session=fake-$$-$(date +%s) previous=
	for argument; do
		case $previous:$argument in
		*:--resume=*) session=${argument#*=} ;;
		--:*) session=$argument ;;
		-c:model_providers.*.base_url=* | -c:model_providers.*.env_key=*) given=$argument ;;
		*:--model=*) model=${argument#*=} ;;
		esac
		previous=$argument
	done
	if [ -n "$given" ]; then
		echo "A run on a subscription was given a base URL or a token." >&2
		exit 2
	fi
	steps=$(awk '/^## New comments/ { fresh = 1 }
		sub(/^[ \t>*-]*script: */, "") { if (fresh) { fresh = 0; steps = "" }; steps = steps $0 "\n" }
		END { printf "%s", steps }')

	by_program '{"type":"system","subtype":"init","session_id":"'"$session"'"}' '{"type":"thread.started","thread_id":"'"$session"'"}'
	[ -e "$login" ] || signed_out
	while read -r verb rest; do
		case $verb:$rest in
		say:*) say "$rest" ;;
		run:*) call "$rest" sh -c "$rest" ;;
		finish:*) finish "$rest" ;;
		fail:429) limit_reached ;;
		fail:401) signed_out ;;
		cut:*) fail server_error connection_failed 'API Error: Connection refused (ECONNREFUSED)' 'Connection failed: error sending request' ;;
		*) echo "The fake $program cannot play: $verb $rest" >&2; exit 2 ;;
		esac
	done <<-STEPS
		${steps:-finish Done on a subscription.}
	STEPS
	say 'All done.'

	# Codex reports a thread's running total.
	echo >>"$folder/$session.turns"
	turns=$(($(wc -l <"$folder/$session.turns")))
	by_program '{"type":"result","subtype":"success","result":"All done.","model_usage_since_last_result":{"'"$model"'":{"inputTokens":1000,"cacheReadInputTokens":200,"outputTokens":50}}}' \
		'{"type":"turn.completed","usage":{"input_tokens":'$((1200 * turns))',"cached_input_tokens":'$((200 * turns))',"output_tokens":'$((50 * turns))'}}'
}

[ "${1:-}" != --setting-sources= ] || shift
case "$program ${1:-} ${2:-}" in
*' --version ') by_program '0.0.0 (Claude Code)' 'codex-cli 0.0.0' ;;
'claude auth login') claude_login ;;
'claude auth status' | 'codex login status') status ;;
'claude auth logout' | 'codex logout ') rm -f "$login" ;;
'codex login '*) codex_login "${2:-}" ;;
*) run "$@" ;;
esac
