import { useLayoutEffect, useRef, useState } from "react";
import { useCompany } from "@/features/company/context";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Form, FormError } from "@/ui/Form";
import { SelectField, TextField } from "@/ui/fields";
import { Output } from "@/ui/Output";
import type { Driver, Plugin } from "./queries";
import { plainText, withLinks } from "./terminalText";
import { type Terminal, useTerminal } from "./useTerminal";

const PROGRAMS = { claude: "Claude Code", codex: "Codex", grok: "Grok" };

export function SignInDialog({ plugin, driver, onClose }: { plugin: Plugin; driver: Driver; onClose: () => void }) {
  const companyId = useCompany().id;
  const [lease, setLease] = useState("");
  const [program, setProgram] = useState("claude");
  const [started, setStarted] = useState(false);
  const query = new URLSearchParams({ companyId, providerLeaseId: lease.trim(), program });
  // The older form of terminal knows only Claude Code's setup token.
  const programs = Object.entries(PROGRAMS).filter(([key]) => driver.supportsLoginPty || key === "claude");
  return (
    <Dialog key={String(started)} title="Sign in on a machine" frame={started ? "wide" : "narrow"} onClose={onClose}>
      {started ? (
        <Session
          path={`/api/plugins/${plugin.id}/drivers/${encodeURIComponent(driver.driverKey)}/login/ws?${query}`}
          onBack={() => setStarted(false)}
          onClose={onClose}
        />
      ) : (
        <Form onSubmit={() => setStarted(true)} className="space-y-4">
          <TextField
            label="Lease ID"
            literal
            required
            hint={`What ${driver.displayName} calls the machine.`}
            value={lease}
            onChange={(event) => setLease(event.target.value)}
          />
          <SelectField label="Program" value={program} onChange={(event) => setProgram(event.target.value)}>
            {programs.map(([key, name]) => (
              <option key={key} value={key}>
                {name}
              </option>
            ))}
          </SelectField>
          <div className="flex justify-end gap-2">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary">
              Start
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  );
}

interface Leaving {
  onBack: () => void;
  onClose: () => void;
}

function Session({ path, ...leaving }: Leaving & { path: string }) {
  return <TerminalView terminal={useTerminal(path)} {...leaving} />;
}

export function TerminalView({ terminal, onBack, onClose }: Leaving & { terminal: Terminal }) {
  const [line, setLine] = useState("");
  const frame = useRef<HTMLDivElement>(null);
  const text = plainText(terminal.output);
  const { ending } = terminal;

  useLayoutEffect(() => {
    const box = frame.current?.querySelector("figure");
    if (box && text) box.scrollTop = box.scrollHeight;
  }, [text]);

  function send() {
    terminal.type(line);
    setLine("");
  }

  return (
    <div ref={frame} className="space-y-4">
      <p className="text-soft">Nothing that is shown or typed here is kept. Closing this ends the sign-in.</p>
      {(text || !ending) && (
        <Output label="Terminal" tall>
          {text === "" && "Waiting for the machine…"}
          {withLinks(text).map((piece) =>
            piece.isLink ? (
              <a key={piece.at} href={piece.text} target="_blank" rel="noreferrer" className="link">
                {piece.text}
              </a>
            ) : (
              piece.text
            ),
          )}
        </Output>
      )}
      {ending ? (
        <>
          {ending.ok ? <p role="status">{ending.words}</p> : <FormError error={new Error(ending.words)} />}
          <div className="flex justify-end gap-2">
            {!ending.ok && <Button onClick={onBack}>Back</Button>}
            <Button variant="primary" onClick={onClose}>
              Done
            </Button>
          </div>
        </>
      ) : (
        <Form onSubmit={send} className="flex items-end gap-2">
          <TextField
            label="Your answer"
            autoFocus
            literal
            className="flex-1"
            value={line}
            onChange={(event) => setLine(event.target.value)}
          />
          <Button type="submit" variant="primary" className="h-9">
            Send
          </Button>
          <Button onClick={terminal.stop} className="h-9">
            Stop
          </Button>
        </Form>
      )}
    </div>
  );
}
