const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function parse(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

/** Whether what is sent to an address crosses a network unencrypted. */
export function isExposed(address: string): boolean {
  const url = parse(address);
  return url?.protocol === "http:" && !LOOPBACK.test(url.hostname);
}

export function onSameServer(one: string, other: string): boolean {
  return parse(one)?.origin === parse(other)?.origin;
}
