/** What the user sees: a call as one line that expands to its sources, and the engine's dialogs. */

import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";
import { type Component, Input, truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";

export interface Details {
	summary?: string;
	sources?: { title: string; url: string }[];
}

interface Outcome {
	content: { type: string; text?: string }[];
	details?: Details;
	isError?: boolean;
}

/** Pi gives both renderers of a call one `state`, so the outcome can join the call's own line. omp gives none. */
interface Row {
	state?: { outcome?: string };
	isError?: boolean;
}

export function renderers(label: string) {
	return {
		renderCall(given: Record<string, unknown> | undefined, ...rest: any[]): Component {
			const [theme, row]: [Theme, Row?] = rest[0].fg ? [rest[0], rest[1]] : [rest[1]];
			const subject = [given?.url, given?.searchId, given?.query, given?.offset && `from ${given.offset}`];
			const call = `${theme.fg("toolTitle", theme.bold(label))} ${plain(subject.filter(Boolean).join(" · "))}`;
			return lines((width) => {
				const outcome = truncateToWidth(row?.state?.outcome ?? "", Math.max(width >> 1, width - visibleWidth(call)), "…");
				return [truncateToWidth(call, width - visibleWidth(outcome), "…") + outcome];
			});
		},

		renderResult({ content, details, isError }: Outcome, { expanded }: { expanded: boolean }, theme: Theme, row?: Row) {
			const text = content[0]?.text ?? "";
			const hasFailed = isError || row?.isError;
			const size = `${(Buffer.byteLength(text) / 1024).toFixed(1)} KB`;
			const summary = hasFailed ? text : [size, details?.summary].filter(Boolean).join(" · ");
			const outcome = theme.fg(hasFailed ? "error" : "muted", ` → ${plain(summary)}`);
			if (row?.state) row.state.outcome = outcome;
			return lines((width) => {
				const shown = row?.state ? [] : [outcome];
				if (!expanded) return shown;
				if (hasFailed) return text.split("\n").flatMap((line) => wrapTextWithAnsi(theme.fg("error", plain(line)), width));
				const sources = (details?.sources ?? []).flatMap(({ title, url }, at) => [
					`${theme.fg("muted", `[${at + 1}]`)} ${plain(title)}`,
					`    ${theme.fg("accent", plain(url))}`,
				]);
				return [...shown, ...sources];
			});
		},
	};
}

export async function showDialog(kind: string, text: string, { ui, mode }: ExtensionContext, signal?: AbortSignal): Promise<string> {
	if (kind === "notice") ui.notify(text, "info");
	if (kind === "confirm") return (await ui.confirm("pith", text)) ? "yes" : "";
	if (kind !== "secret") return "";
	// The host's own input shows what is typed, so on a terminal it only takes the keystrokes.
	if ((mode ?? "tui") !== "tui") return (await ui.input(text, undefined, { signal })) ?? "";
	return ui.custom<string>((tui, theme, _keys, done) => {
		const input = Object.assign(new Input(), { onSubmit: done, onEscape: () => done("") });
		signal?.addEventListener("abort", input.onEscape);
		return {
			...lines(() => [theme.fg("accent", text), `> ${"*".repeat(input.getValue().length)}`, theme.fg("dim", "Enter saves, Esc skips")]),
			handleInput(keys: string) {
				input.handleInput(keys);
				tui.requestRender();
			},
		};
	});
}

/** A line that is wider than the terminal would stop Pi. */
function lines(draw: (width: number) => string[]): Component {
	return { render: (width) => draw(width).map((line) => truncateToWidth(line, width, "…")), invalidate() {} };
}

function plain(text: string): string {
	return text.slice(0, 2000).replace(/[\p{Cc}\p{Bidi_C}\s]+/gu, " ");
}
