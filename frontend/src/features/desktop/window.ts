const SHELL = "shell";

/** The desktop window announces itself in its first address alone. */
export function rememberShell(): void {
  const address = new URL(location.href);
  if (address.searchParams.get(SHELL) !== "window") return;
  sessionStorage.setItem(SHELL, "window");
  address.searchParams.delete(SHELL);
  history.replaceState(history.state, "", address);
}

/** Whether this page is the desktop window's. A browser can show the same instance at the same time. */
export function inWindow(): boolean {
  return sessionStorage.getItem(SHELL) === "window";
}
