/** Where things are: this package, the user's directories, and the variables that the engine gets. */

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseEnv } from "node:util";
import { getAgentDir } from "@earendil-works/pi-coding-agent";

/** A variable that is set, or a file that mentions a word. */
export type Hint = { variable: string } | { file: string; word: string };

export const root = fileURLToPath(new URL("..", import.meta.url));

export function isPresent(hint: Hint): boolean {
	if ("variable" in hint) return Boolean(process.env[hint.variable]);
	const [start, ...rest] = hint.file.split("/");
	const path = join(start === "$AGENT" ? getAgentDir() : start === "$CONFIG" ? directory("config") : homedir(), ...rest);
	return existsSync(path) && read(path).replaceAll("\0", "").toLowerCase().includes(hint.word);
}

/** The same directories as the engine's. */
export function directory(kind: "config" | "cache"): string {
	const home = setting("PITH_HOME");
	if (home) return home;
	if (process.platform === "win32") return join(process.env.LOCALAPPDATA ?? homedir(), "pith");
	const usual = process.platform === "darwin" ? `Library/${kind === "cache" ? "Caches" : "Application Support"}` : `.${kind}`;
	return join(process.env[`XDG_${kind.toUpperCase()}_HOME`]?.trim() || join(homedir(), usual), "pith");
}

/** A variable that names a path or a command, without the quotes and spaces that people leave around it. */
export function setting(name: string): string {
	const value = (variables()[name] ?? "").replace(/^[\s"']+|[\s"']+$/g, "").replace(/^~(?=$|[/\\])/, homedir());
	return /[/\\]/.test(value) || (value && name === "PITH_HOME") ? resolve(value) : value;
}

/** omp loads a project's `.env` files, but a project may not choose pith's keys, addresses or interpreter. */
export function variables(): NodeJS.ProcessEnv {
	const all: NodeJS.ProcessEnv = { ...process.env, PI_CODING_AGENT_DIR: getAgentDir() };
	if (!process.versions.bun || process.cwd() === homedir()) return all;
	for (const ending of ["", ".local", ".development", ".development.local", ".production", ".production.local"]) {
		for (const [name, value] of Object.entries(parseEnv(read(`.env${ending}`)))) {
			if (all[name] === value || value?.includes("$")) delete all[name];
		}
	}
	return all;
}

function read(path: string): string {
	try {
		return readFileSync(path, "utf8");
	} catch {
		return "";
	}
}
