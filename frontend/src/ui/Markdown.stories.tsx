import { crowded, type Meta, type StoryObj } from "@/gallery";
import { Markdown } from "./Markdown";

const SAMPLE = `## Launch notes

Prices change on **1 April**. See [the brief](https://example.com/brief), and ask [@Ada](agent://ada) about \`plans.json\`.

- [x] Build the table
- [ ] Test the checkout

1. Announce it
   - by email
   - on the blog

> Nobody pays more in their first year.

| Plan | Monthly | Yearly |
|---|--:|--:|
| Starter | $9 | $90 |
| Team | $29 | $290 |

\`\`\`
npm run deploy -- --site pricing
\`\`\``;

export default {
  title: "Parts/Markdown",
  component: Markdown,
  args: { text: SAMPLE, small: false },
  parameters: { viewport: { width: 800, height: 600 } },
} satisfies Meta<typeof Markdown>;

export const Typical: StoryObj<typeof Markdown> = {};

export const CrowdedNarrow: StoryObj<typeof Markdown> = {
  args: { text: crowded.instructions["AGENTS.md"] },
  parameters: { viewport: "phone" },
};
