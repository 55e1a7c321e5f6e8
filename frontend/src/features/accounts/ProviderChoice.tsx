import { Choices } from "@/ui/fields";
import { PROVIDER_IDS, PROVIDERS, type Provider } from "./providers";

const options = PROVIDER_IDS.map((value) => ({
  value,
  label: PROVIDERS[value].choice,
  detail: PROVIDERS[value].detail,
}));

export function ProviderChoice(props: { value: Provider; onChange: (provider: Provider) => void }) {
  return <Choices label="Provider" sideBySide options={options} {...props} />;
}
