import { expect, type Meta, type StoryObj } from "@/gallery";
import { Dialog } from "@/ui/Dialog";
import { TerminalView } from "./SignInDialog";

const ignore = () => {};
const ADDRESS = `https://example.com/authorize?client=made-up&state=${"q7mzk2vd".repeat(8)}`;
const output = `\u001b[1mWelcome\u001b[0m\r\n\r\nOpen this address to sign in:\r\n\u001b[4m${ADDRESS}\u001b[24m\r\n\r\nPaste the code here > `;

export default { title: "Plugins/Sign in on a machine" } satisfies Meta;

export const Narrow: StoryObj = {
  parameters: { viewport: "phone" },
  render: () => (
    <Dialog title="Sign in on a machine" frame="wide" onClose={ignore}>
      <TerminalView terminal={{ output, type: ignore, stop: ignore }} onBack={ignore} onClose={ignore} />
    </Dialog>
  ),
  play: ({ screen }) => expect(screen.getByRole("link")).toHaveAttribute("href", ADDRESS),
};
