import { clsx } from "clsx";
import { memo } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";

const MENTION = "agent://";
const ATTACHMENT = /^\/api\/attachments\/[\w-]+\/content$/;

function Anchor({ href, children }: { href?: string; children?: React.ReactNode }) {
  if (!href) return children;
  if (href.startsWith(MENTION)) {
    return <span className="rounded-sm bg-accent-wash px-1 py-px font-medium text-accent-ink">{children}</span>;
  }
  return (
    <a href={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}

const components: Components = {
  a: Anchor,
  // Loading an image tells its host that the text was read, and its address can carry data out.
  img: ({ src, alt }) =>
    src && ATTACHMENT.test(src) ? <img src={src} alt={alt ?? ""} /> : <Anchor href={src}>{alt || src}</Anchor>,
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "Not done"} />
  ),
  ul: ({ className, children }) => (
    <ul dir="auto" className={className}>
      {children}
    </ul>
  ),
  ol: ({ className, start, children }) => (
    <ol dir="auto" start={start} className={className}>
      {children}
    </ol>
  ),
  // biome-ignore lint/a11y/noNoninteractiveTabindex: WebKit scrolls from the keyboard only what can take the focus.
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  // The page has the one first-level heading.
  h1: "h2",
};

const plugins = [remarkGfm, remarkBreaks];

function safeUrl(url: string): string {
  return url.startsWith(MENTION) ? url : defaultUrlTransform(url);
}

/** Text from people or agents. HTML in it stays text, and only this instance's attachments show as images. */
export const Markdown = memo(function Markdown({ text, small }: { text: string; small?: boolean }) {
  return (
    <div dir="auto" className={clsx("markdown", !small && "text-base")}>
      <ReactMarkdown remarkPlugins={plugins} components={components} urlTransform={safeUrl}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

/** More than fits on a line, even with the addresses of a few links. */
const OPENING_LENGTH = 600;

const wordsOnly: Components = { img: ({ alt }) => alt };

/** The words of a text's first paragraph or heading, with no markup, to stand for the text on one line. */
export function MarkdownOpening({ text }: { text: string }) {
  const blocks = text
    .trimStart()
    .slice(0, OPENING_LENGTH)
    .split(/\n\s*\n/);
  return (
    <ReactMarkdown remarkPlugins={plugins} components={wordsOnly} allowedElements={["img"]} unwrapDisallowed>
      {blocks.find((block) => /[\p{L}\p{N}]/u.test(block)) ?? blocks[0]}
    </ReactMarkdown>
  );
}
