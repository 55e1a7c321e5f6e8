import { SearchX } from "lucide-react";
import { useState } from "react";
import { Button } from "@/ui/Button";
import { Modal, ModalTitle } from "@/ui/Dialog";
import { useShortcut } from "@/ui/keyboard";
import { OpenSidebar, Page } from "@/ui/Page";
import { Empty } from "@/ui/states";
import type { Entry } from "../catalog";
import { linkTo, usePlace } from "./place";
import { Sidebar } from "./Sidebar";
import { search } from "./tree";
import { Workbench } from "./Workbench";

export function Gallery({ stories }: { stories: Entry[] }) {
  const [place, go] = usePlace();
  const [text, setText] = useState("");
  const [drawer, setDrawer] = useState(false);
  const matches = search(stories, text);
  const current = place.id ? stories.find(({ id }) => id === place.id) : stories[0];

  const choose = (story: Entry | undefined) => story && story !== current && go({ id: story.id, args: undefined });
  const step = (by: number) => choose(matches[Math.max(0, (current ? matches.indexOf(current) : -1) + by)]);
  useShortcut(["j"], () => step(1));
  useShortcut(["k"], () => step(-1));

  const sidebar = (
    <Sidebar
      stories={matches}
      current={current}
      text={text}
      onSearch={setText}
      linkOf={({ id }) => linkTo({ ...place, id, args: undefined })}
      onChoose={choose}
      onCommit={() => setDrawer(false)}
    />
  );

  return (
    <div className="flex h-dvh">
      <div className="w-64 shrink-0 max-md:hidden">{sidebar}</div>
      <main className="flex min-w-0 flex-1 flex-col overflow-clip bg-surface md:my-2 md:mr-2 md:rounded-xl md:border md:shadow-rest">
        <OpenSidebar value={() => setDrawer(true)}>
          {current ? (
            <Workbench story={current} place={{ ...place, id: current.id }} go={go} />
          ) : (
            <Page title="Fixture gallery">
              <Empty
                icon={SearchX}
                title="No such story"
                action={<Button onClick={() => choose(stories[0])}>Show the first story</Button>}
              >
                Nothing has the id “{place.id}”. It may have been renamed or removed.
              </Empty>
            </Page>
          )}
        </OpenSidebar>
      </main>
      {drawer && (
        <Modal frame="drawer" onClose={() => setDrawer(false)}>
          <ModalTitle className="sr-only">Stories</ModalTitle>
          {sidebar}
        </Modal>
      )}
    </div>
  );
}
