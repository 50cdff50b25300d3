/** pith in Pi and omp. This registers what `manifest.json` describes and passes every call to the Python engine. */

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Arguments, letThrough, restore, type Schema } from "./arguments.ts";
import type { Engine, Result } from "./engine.ts";
import { type Hint, isPresent, root } from "./places.ts";
import { renderers } from "./view.ts";

interface Tool {
	name: string;
	label: string;
	description: string;
	parameters: Schema;
	snippet: string;
	guidelines: string[];
	/** Empty for the three core tools. */
	provider: string;
}

interface Manifest {
	tools: Tool[];
	commands: Record<string, string>;
	/** Signs that the user has chosen tools. */
	choices: Hint[];
	/** Signs that each provider is in use. */
	hints: Record<string, Hint[]>;
}

const manifest: Manifest = JSON.parse(readFileSync(join(root, "extensions", "manifest.json"), "utf8"));
const LONGEST_WAIT = 3000;
const SKILL = join(root, "skills", "keenable-web-search");

// The folder of each conversation. This must outlive a reload, which loads the module anew.
const folders: Map<string, string> = ((globalThis as Record<symbol, any>)[Symbol.for("pith.folders")] ??= new Map());

export default function pith(pi: ExtensionAPI): void {
	/** The name that the host knows each registered tool by. */
	const names: Record<string, string> = {};
	let declared = new Set<string>();
	let turn = { number: 0, calls: {} as Record<string, string> };
	let loading: Promise<Engine> | undefined;

	const engine = () => (loading ??= import("./engine.ts").then(({ Engine }) => new Engine()));
	const isUnusual = () => [manifest.choices, ...Object.values(manifest.hints)].flat().some(isPresent);

	async function ask(request: object, context: ExtensionContext, signal?: AbortSignal): Promise<Result> {
		const conversation = context.sessionManager.getSessionId();
		return (await engine()).request({ ...request, conversation, hasUI: context.hasUI }, context, signal);
	}

	function register(tool: Tool): void {
		const isTaken = pi.getAllTools().some(({ name, sourceInfo }) => name === tool.name && sourceInfo?.source !== "builtin");
		names[tool.name] = isTaken ? `pith_${tool.name}` : tool.name;
		pi.registerTool({
			...{ loadMode: "essential", lenientArgValidation: true }, // For omp: declare it, and let pith repair arguments.
			...renderers(tool.label),
			name: names[tool.name],
			label: tool.label,
			description: tool.description,
			parameters: tool.parameters as never,
			promptSnippet: tool.snippet || undefined,
			promptGuidelines: tool.guidelines.map((line) => line.replace(tool.name, names[tool.name])),
			prepareArguments: (given) => letThrough(given, tool.parameters) as never,
			async execute(call, given: Arguments, signal, _onUpdate, context) {
				const request = { method: "call", tool: tool.name, arguments: restore(given), call, turn, names };
				const { text, isError, details, image, folder } = await ask(request, context, signal);
				if (folder) folders.set(context.sessionManager.getSessionId(), folder);
				const images = image ? [{ type: "image" as const, ...image }] : [];
				return { content: [{ type: "text", text }, ...images], details: details ?? {}, isError };
			},
		});
	}

	/** Acts on changes alone, so a tool that the user switched off in the host stays off. */
	function declare(wanted: Set<string>): void {
		const changed = manifest.tools.filter(({ name }) => wanted.has(name) !== declared.has(name));
		const known = changed.filter(({ name }) => names[name]);
		for (const tool of changed) if (!names[tool.name]) register(tool);
		if (known.length) {
			const others = pi.getActiveTools().filter((active) => !known.some(({ name }) => names[name] === active));
			pi.setActiveTools([...others, ...known.filter(({ name }) => wanted.has(name)).map(({ name }) => names[name])]);
		}
		declared = wanted;
	}

	async function refresh(context: ExtensionContext): Promise<void> {
		const { tools, text } = await ask({ method: "tools" }, context);
		if (tools) declare(new Set(tools));
		if (text) context.ui.notify(text, "warning");
	}

	const core = new Set(manifest.tools.filter((tool) => !tool.provider).map((tool) => tool.name));

	// Only now are the names of other extensions' tools known. Two tools of one name would stop Pi from starting.
	pi.on("session_start", () => declare(core));

	pi.on("resources_discover", () => ({
		skillPaths: [...manifest.choices, ...manifest.hints.keenable].some(isPresent) ? [SKILL] : [],
	}));

	async function prepare(context: ExtensionContext): Promise<void> {
		if (!isUnusual()) declare(core);
		else if (await isSlow(refresh(context))) declare(new Set(manifest.tools.filter(isLikely).map(({ name }) => name)));
		// Python starts while the model thinks. If it cannot, the first call says why.
		void engine().then((started) => started.start(context).catch(() => {}));
	}

	// A tool's guidelines reach the prompt only if it is declared before the run, but not every run starts with input.
	let prepared: Promise<void> | undefined;
	pi.on("input", (_, context) => (prepared = prepare(context)));
	pi.on("before_agent_start", async ({ systemPromptOptions }, context) => {
		await (prepared ?? prepare(context));
		prepared = undefined;
		if (systemPromptOptions?.skills && !declared.has("keenable_search")) {
			systemPromptOptions.skills = systemPromptOptions.skills.filter((skill) => !skill.filePath.startsWith(SKILL));
		}
	});

	pi.on("message_end", ({ message }) => {
		if (message.role !== "assistant") return;
		turn = { number: turn.number + 1, calls: {} };
		for (const part of message.content) {
			const tool = part.type === "toolCall" && Object.keys(names).find((name) => names[name] === part.name);
			if (tool) turn.calls[part.id] = tool;
		}
	});

	pi.on("session_shutdown", async ({ reason }, context) => {
		(await loading)?.stop();
		loading = undefined;
		// omp says "shutdown", or nothing, and says it of a subagent too, whose parent still needs its files.
		const ended = [undefined, "shutdown"].includes(reason) ? context.sessionManager.getSessionId() : undefined;
		for (const [conversation, folder] of folders) {
			if (reason === "quit" || conversation === ended) rmSync(folder, { recursive: true, force: true });
		}
	});

	for (const [name, description] of Object.entries(manifest.commands)) {
		pi.registerCommand(name, {
			description,
			async handler(typed, context) {
				const { text, isError } = await ask({ method: "command", name, arguments: typed }, context);
				if (text && context.hasUI) context.ui.notify(text, isError ? "error" : "info");
				else if (text) console.error(text);
				if (!isError) await refresh(context);
			},
		});
	}
}

/** A prompt does not wait for the environment to be built. */
function isSlow(work: Promise<void>): Promise<boolean> {
	return new Promise((resolve) => {
		const timer = setTimeout(resolve, LONGEST_WAIT, true);
		work.catch(() => {}).finally(() => (clearTimeout(timer), resolve(false)));
	});
}

/** A guess that stands until the engine has said which tools to declare. */
function isLikely({ name, provider }: Tool): boolean {
	const chosen: string[] = (process.env.PITH_TOOLS || "auto").toLowerCase().match(/[\w-]+/g) ?? [];
	const isInUse = !provider || manifest.hints[provider].some(isPresent);
	const groups = ["all", name, ...(isInUse ? ["auto"] : []), ...(provider ? [] : ["core"])];
	return groups.some((group) => chosen.includes(group)) && !chosen.includes(`-${name}`);
}
