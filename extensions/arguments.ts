/** The host rejects arguments that do not fit the schema, but the engine can repair many. These carry them past. */

export type Arguments = Record<string, unknown>;

interface Property {
	type: string;
	enum?: unknown[];
	minimum?: number;
	maximum?: number;
}

export interface Schema {
	properties: Record<string, Property>;
	required: string[];
}

const ASIDE = "_asGiven";

export function letThrough(given: unknown, { properties, required }: Schema): Arguments {
	const entries = given && typeof given === "object" && !Array.isArray(given) ? Object.entries(given) : [];
	const fitting = entries.filter(([name, value]) => Object.hasOwn(properties, name) && fits(value, properties[name]));
	const passed = Object.fromEntries([...required.map((name) => [name, ""]), ...fitting]);
	return fitting.length === entries.length && entries.length ? passed : { ...passed, [ASIDE]: given };
}

/** The arguments as JSON. Where another extension changed one on the way, its value stands. */
export function restore({ [ASIDE]: given, ...passed }: Arguments): string {
	const kept = Object.entries(passed).filter(([, value]) => value !== "");
	return JSON.stringify(typeof given === "string" ? given : { ...(given as object), ...Object.fromEntries(kept) });
}

function fits(value: unknown, { type, enum: choices, minimum = -Infinity, maximum = Infinity }: Property): boolean {
	if (type === "integer") return Number.isInteger(value) && Number(value) >= minimum && Number(value) <= maximum;
	if (type === "array") return Array.isArray(value) && value.every((item) => typeof item === "string");
	return typeof value === type && (choices?.includes(value) ?? true);
}
