import { ArrowUpRight } from "lucide-react";
import type { Ref } from "react";
import { buttonLook } from "./Button";
import { Copyable } from "./Copyable";

interface Props {
  url: string;
  variant?: "primary";
  ref?: Ref<HTMLAnchorElement>;
}

/** Opens a sign-in page. Its address is beside it, for another browser than the usual one. */
export function SignInLink({ url, variant, ref }: Props) {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <a ref={ref} href={url} target="_blank" rel="noreferrer" className={buttonLook({ variant })}>
        Open the sign-in page <ArrowUpRight />
      </a>
      <div className="min-w-0 grow basis-40">
        <Copyable text={url} oneLine />
      </div>
    </div>
  );
}
