/** The Python that runs the engine: the user's own, or an environment built on first use, outside the package. */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { directory, root, setting, variables } from "./places.ts";

type Run = (...command: string[]) => Promise<void>;

const PINS = join(root, "extensions", "requirements.txt");
// Newer ones come last: some dependencies have no wheels for them yet.
const PYTHONS = ["python3.13", "python3.12", "python3.11", "python3.14", "python3", "python", "py"];
const HOUR = 3_600_000;
const LINK_SOURCE = `import pathlib, sys, sysconfig
pathlib.Path(sysconfig.get_path("purelib"), "pith.pth").write_text(f"import sys; sys.path.append({sys.argv[1]!a})")`;

/** The command that starts Python. Both flags keep the project's own modules from being imported. */
export async function python(progress: (doing: string) => void, signal: AbortSignal): Promise<string[]> {
	if (setting("PITH_PYTHON")) return [setting("PITH_PYTHON"), "-P"];
	const all = join(directory("cache"), "environments");
	const home = join(all, createHash("sha256").update(root).update(await readFile(PINS)).digest("hex").slice(0, 16));
	if (!existsSync(interpreter(home))) await build(all, home, progress, signal);
	await utimes(home, new Date(), new Date()).catch(() => {});
	return [interpreter(home), "-I"];
}

function interpreter(home: string): string {
	return process.platform === "win32" ? join(home, "Scripts", "python.exe") : join(home, "bin", "python");
}

/** Builds aside and then renames, so that no one sees half an environment, and two builders need no lock. */
async function build(all: string, home: string, progress: (doing: string) => void, signal: AbortSignal): Promise<void> {
	progress("pith: setting up Python, once…");
	await mkdir(all, { recursive: true, mode: 0o700 });
	await prune(all);
	const draft = await mkdtemp(`${home}-`);
	const run: Run = (file, ...rest) =>
		new Promise((resolve, reject) => {
			const options = { cwd: all, env: variables(), signal, windowsHide: true, timeout: 600_000 };
			execFile(file, rest, options, (error, _, stderr) => (error ? reject(failure(stderr)) : resolve())).stdin?.end();
		});
	try {
		await withUv(run, draft, progress).catch(() => withPip(run, draft, progress));
		await run(interpreter(draft), "-I", "-c", LINK_SOURCE, join(root, "src"));
		if (existsSync(home) && !existsSync(interpreter(home))) await remove(home); // Its Python was uninstalled.
		await rename(draft, home).catch((error) => existsSync(interpreter(home)) || Promise.reject(error));
	} finally {
		await remove(draft);
	}
}

async function withUv(run: Run, draft: string, progress: (doing: string) => void): Promise<void> {
	await run("uv", "venv", "--quiet", "--no-project", "--python", ">=3.11,<3.15", draft);
	progress("pith: installing its dependencies with uv, once…");
	await run("uv", "pip", "install", "--quiet", "--python", interpreter(draft), "--requirement", PINS);
}

async function withPip(run: Run, draft: string, progress: (doing: string) => void): Promise<void> {
	for (const candidate of PYTHONS) {
		const isRecent = run(candidate, "-I", "-c", "import sys; sys.exit(sys.version_info < (3, 11))");
		if (!(await isRecent.then(() => true, () => false))) continue;
		await run(candidate, "-I", "-m", "venv", "--clear", draft);
		progress("pith: installing its dependencies with pip, once…");
		return run(interpreter(draft), "-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", "-r", PINS);
	}
	throw new Error("pith needs Python 3.11 or later, and found none. Install Python or uv, or set PITH_PYTHON, then try again.");
}

function failure(stderr: string): Error {
	const cause = stderr.trim().split("\n").at(-1)?.replace(/\/\/\S*@/g, "//").slice(0, 300);
	return new Error(`pith could not set up its Python environment. Check the network, or install uv, then try again. ${cause}`);
}

/** Deletes environments that are no longer used, and drafts that a Pi left behind. */
async function prune(all: string): Promise<void> {
	for (const name of await readdir(all)) {
		const used = await stat(join(all, name)).catch(() => undefined);
		const lifetime = name.includes("-") ? HOUR : 30 * 24 * HOUR;
		if (used && Date.now() - used.mtimeMs > lifetime) await remove(join(all, name));
	}
}

function remove(path: string): Promise<void> {
	return rm(path, { recursive: true, force: true }).catch(() => {});
}
