/** The Python process: started on demand, started again if it dies, and spoken to in lines of JSON. */

import { type ChildProcessWithoutNullStreams as Child, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { python } from "./environment.ts";
import { variables } from "./places.ts";
import { type Details, showDialog } from "./view.ts";

export interface Result {
	text: string;
	isError?: boolean;
	details?: Details;
	image?: { data: string; mimeType: string };
	folder?: string;
	tools?: string[];
}

interface Waiter {
	context: ExtensionContext;
	signal?: AbortSignal;
	finish(result: Result): void;
}

export class Engine {
	private child?: Promise<Child>;
	private readonly waiting = new Map<number, Waiter>();
	private readonly stopped = new AbortController();
	private lastId = 0;

	start(context: ExtensionContext): Promise<Child> {
		this.child ??= this.spawn(context).catch((error) => {
			this.child = undefined;
			throw error;
		});
		return this.child;
	}

	/** Never rejects: a failure is a flagged result. Cancelling returns at once. */
	request(message: object, context: ExtensionContext, signal?: AbortSignal): Promise<Result> {
		const id = ++this.lastId;
		return new Promise((resolve) => {
			const finish = (result: Result) => {
				this.waiting.delete(id);
				signal?.removeEventListener("abort", cancel);
				resolve(result);
			};
			const cancel = () => {
				finish({ text: "Cancelled.", isError: true });
				this.send({ method: "cancel", id });
			};
			if (signal?.aborted) return cancel();
			signal?.addEventListener("abort", cancel);
			this.waiting.set(id, { context, signal, finish });
			this.start(context).then(
				(child) => this.waiting.has(id) && write(child, { ...message, id }),
				(error: Error) => finish({ text: error.message, isError: true }),
			);
		});
	}

	/** The engine leaves at the end of its input, which also comes if the host is killed. */
	stop(): void {
		this.stopped.abort();
		this.child?.then((child) => child.stdin.end(), ignore);
	}

	private send(message: object): void {
		this.child?.then((child) => write(child, message), ignore);
	}

	private async spawn(context: ExtensionContext): Promise<Child> {
		let isShown = false;
		const progress = (doing?: string) => {
			if (this.stopped.signal.aborted || !(isShown ||= Boolean(doing))) return;
			if (context.hasUI) context.ui.setStatus("pith", doing);
			else if (doing) console.error(doing);
		};
		const [file, ...flags] = await python(progress, this.stopped.signal).finally(progress);
		const env = { MALLOC_ARENA_MAX: "1", ...variables() }; // glibc would keep a heap for each parsing thread.
		const child = spawn(file, [...flags, "-m", "pith.pi"], { env, windowsHide: true });
		let complaint = "";
		let hasAnswered = false;
		child.stdin.on("error", ignore);
		child.stderr.on("data", (data) => (complaint = (complaint + data).slice(-1000)));
		child.on("error", (error) => (complaint = error.message));
		child.on("close", (status, killedBy) => {
			this.child = undefined;
			const text = hasAnswered || killedBy
				? `pith's engine stopped (${killedBy ?? `status ${status}`}). It starts again with the next call: try again.`
				: `pith's engine did not start: ${complaint.trim().split("\n").at(-1)}. ` +
					"If PITH_PYTHON is set, it must name a Python 3.11 or later that has pith-web installed.";
			for (const waiter of this.waiting.values()) waiter.finish({ text, isError: true });
		});
		createInterface(child.stdout).on("line", (line) => {
			hasAnswered = true;
			if (line.startsWith('{"id"')) void this.receive(JSON.parse(line));
		});
		return child;
	}

	private async receive({ id, result, dialog, kind, text }: Record<string, any>): Promise<void> {
		const waiter = this.waiting.get(id);
		if (result) return waiter?.finish(result);
		const value = waiter ? await showDialog(kind, text, waiter.context, waiter.signal).catch(() => "") : "";
		this.send({ method: "answer", dialog, value });
	}
}

function write(child: Child, message: object): void {
	child.stdin.write(`${JSON.stringify(message)}\n`);
}

function ignore(): void {}
