// A button that asks for files.

import { html, type TemplateResult } from 'lit';

export function filePicker(label: string, isMany: boolean, use: (files: File[]) => unknown): TemplateResult {
  const picked = ({ target }: { target: HTMLInputElement }) => {
    const files = [...(target.files ?? [])];
    target.value = '';
    if (files.length > 0) use(files);
  };
  const pick = ({ target }: { target: Element }) => (target.nextElementSibling as HTMLElement).click();
  return html`<button @click=${pick}>${label}</button>
    <input type="file" hidden ?multiple=${isMany} @change=${picked} />`;
}
