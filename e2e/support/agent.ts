/** The route of the task that a run is on. */
export const OWN_TASK = "issues/$PAPERCLIP_TASK_ID";

/** A shell command by which an agent calls the API. The run's variables are filled in, in the body too. */
export function call(method: string, route: string, body: object): string {
  const headers = '-H "Authorization: Bearer $PAPERCLIP_API_KEY" -H "Content-Type: application/json"';
  const data = JSON.stringify(JSON.stringify(body));
  return `curl -sS -o /dev/null -X ${method} "$PAPERCLIP_API_URL/api/${route}" ${headers} -d ${data}`;
}

/** The same for posting to a route of the agent's company. */
export function post(route: string, body: object): string {
  return call("POST", `companies/$PAPERCLIP_COMPANY_ID/${route}`, body);
}

export const FINISH = call("PATCH", OWN_TASK, { status: "done" });
