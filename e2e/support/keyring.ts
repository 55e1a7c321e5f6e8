import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { start } from "./process";
import { installed } from "./programs";

/** With no service folders, the bus can start nothing that would outlive the test. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default">
    <allow send_destination="*"/>
    <allow receive_sender="*"/>
    <allow own="*"/>
  </policy>
</busconfig>`;

/** Starts an unlocked Secret Service on a bus of its own, with its files under `home`. */
export async function startKeyring(home: string) {
  const config = path.join(home, "bus.conf");
  await writeFile(config, busConfig(path.join(home, "bus")));
  const base = { HOME: home, XDG_RUNTIME_DIR: home };
  const bus = start(installed("dbus-daemon"), [`--config-file=${config}`, "--nofork", "--print-address"], base);
  const address = (await bus.printed(/^unix:\S+\n/m)).trim();

  const env = { ...base, DBUS_SESSION_BUS_ADDRESS: address };
  const args = ["--foreground", "--unlock", "--components=secrets"];
  const keyring = start(installed("gnome-keyring-daemon"), args, env, "a made-up password");
  const stop = async () => {
    await keyring.stop();
    await bus.stop();
  };
  try {
    const wait = ["wait", "--session", "--timeout", "30", "org.freedesktop.secrets"];
    await promisify(execFile)(installed("gdbus"), wait, { env });
  } catch (error) {
    await stop();
    throw error;
  }
  return { address, stop };
}
