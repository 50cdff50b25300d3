/** What the user sees: a call as one line that expands to its sources, and the engine's dialogs. */

import type { ExtensionContext, Theme } from "@earendil-works/pi-coding-agent";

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

// omp refuses an extension that names Pi's terminal library in an import, so it is asked for only when needed.
const TERMINAL_LIBRARY: string = "@earendil-works/pi-tui";

export function renderers(label: string) {
	return {
		renderCall(given: Record<string, unknown> | undefined, ...rest: any[]) {
			const [theme, row]: [Theme, Row?] = "expanded" in rest[0] ? [rest[1]] : [rest[0], rest[1]];
			const parts = [given?.url, given?.searchId, given?.query, given?.offset && `from ${given.offset}`];
			const subject = ` ${parts.filter(Boolean).join(" · ")}`;
			return rows((width) => {
				const room = width - label.length;
				const outcome = fit(row?.state?.outcome ?? "", Math.max(room >> 1, room - columns(subject)));
				const name = theme.fg("toolTitle", theme.bold(fit(label, width)));
				return [name + fit(subject, room - columns(outcome)) + theme.fg(row?.isError ? "error" : "muted", outcome)];
			});
		},

		renderResult({ content, details, isError }: Outcome, { expanded }: { expanded: boolean }, theme: Theme, row?: Row) {
			const text = content[0]?.text ?? "";
			const hasFailed = isError || row?.isError;
			const size = `${(Buffer.byteLength(text) / 1024).toFixed(1)} KB`;
			const outcome = ` → ${hasFailed ? text : [size, details?.summary].filter(Boolean).join(" · ")}`;
			if (row?.state) row.state.outcome = outcome;
			return rows((width) => {
				if (!expanded) return row?.state ? [] : [theme.fg(hasFailed ? "error" : "muted", fit(outcome, width))];
				if (hasFailed) return wrap(text, width).map((line) => theme.fg("error", line));
				return (details?.sources ?? []).flatMap(({ title, url }, at) => [
					fit(`[${at + 1}] ${title}`, width),
					theme.fg("accent", fit(`    ${url}`, width)),
				]);
			});
		},
	};
}

export async function showDialog(kind: string, text: string, context: ExtensionContext, signal?: AbortSignal): Promise<string> {
	if (kind === "secret") {
		const options = { signal, secret: true }; // omp masks such an input. Pi's own would show what is typed.
		const library = context.mode === "tui" ? await import(TERMINAL_LIBRARY).catch(() => undefined) : undefined;
		const typed = library?.Input?.prototype?.getValue ? masked(library, text, context, signal) : context.ui.input(text, undefined, options);
		return (await typed) ?? "";
	}
	if (kind === "confirm") return (await context.ui.confirm("pith", text)) ? "yes" : "";
	context.ui.notify(text, "info");
	return "";
}

function masked({ Input }: typeof import("@earendil-works/pi-tui"), title: string, { ui }: ExtensionContext, signal?: AbortSignal) {
	return ui.custom<string>((tui, theme, _keys, done) => {
		const input = Object.assign(new Input(), { onSubmit: done, onEscape: () => done("") });
		signal?.addEventListener("abort", input.onEscape);
		return {
			...rows((width) => [
				theme.fg("accent", fit(title, width)),
				fit(`> ${"*".repeat(input.getValue().length)}`, width),
				theme.fg("dim", fit("Enter saves, Esc skips", width)),
			]),
			handleInput(keys: string) {
				input.handleInput(keys);
				tui.requestRender();
			},
		};
	});
}

function rows(render: (width: number) => string[]) {
	return { render, invalidate() {} };
}

/** Text with no control characters, cut to a width. A line that is wider than the terminal would stop Pi. */
function fit(text: string, width: number): string {
	const letters = [...text.slice(0, 2000).replace(/[\p{Cc}\p{Bidi_C}]+/gu, " ")];
	if (columns(letters.join("")) <= width) return letters.join("");
	let room = width - 1;
	return width > 0 ? `${letters.filter((letter) => (room -= columns(letter)) >= 0).join("")}…` : "";
}

/** Never too few: whatever might be wide counts as two. */
function columns(text: string): number {
	return [...text].length + (text.match(/[^\0-\u10ff\u2010-\u2027→]/gu)?.length ?? 0);
}

function wrap(text: string, width: number): string[] {
	const lines = text.match(new RegExp(`\\S.{0,${Math.max(width - 1, 0)}}(?=\\s|$)|\\S{1,${Math.max(width, 1)}}`, "gu"));
	return (lines ?? []).map((line) => fit(line, width));
}
