import { orPackMaps } from '../model/config/renderers.ts';
import type { Environment, Problem } from '../model/evidence/case.ts';
import { formatAmount } from '../model/result/format-amount.ts';

/** As Chrome words it. */
const PER_STAGE = /number of ([\w ]+?) \((\d+)\) in the (\w+) stage exceeds the maximum per-stage limit \((\d+)\)/;
const BUFFER_SIZE = /Buffer size \((\d+)\) exceeds the max buffer size limit \((\d+)\)/;
const TOO_MANY_MAPS =
  "Each shadow-casting light, and each cascade, takes a texture and a sampler in every lit material, beside the material's own maps. Set `castShadow = false` on the lights that matter least.";

/** As ANGLE words it, for a shader that does not link. */
const WEBGL_LIMIT = /texture image units count exceeds|could not pack varying|too many varying/i;

/** Chrome uploads a texture through a buffer of its own, so its error speaks of one that the scene never made. */
function oversizedBuffer(error: string): Problem | undefined {
  const [size, limit] = BUFFER_SIZE.exec(error)?.slice(1).map(Number) ?? [];
  if (!size) return undefined;
  const what = /texture/i.test(error) ? 'Uploading a texture takes a buffer of' : 'A buffer has';
  return {
    kind: 'limit',
    message: `${what} ${formatAmount(size, 'bytes')}, and the device allows ${formatAmount(limit, 'bytes')} (maxBufferSize).`,
    hint: `Make it smaller, or create the renderer with \`requiredLimits: { maxBufferSize: ${size} }\`, which not every device has.`,
  };
}

function exceededLimit(error: string, environment: Environment): Problem | undefined {
  const { limits, unmetLimits = {} } = environment.adapter;
  if (WEBGL_LIMIT.test(error)) {
    const hint =
      "Each shadow-casting light takes a texture unit and a varying in every lit material, beside the material's own maps. Set `castShadow = false` on the lights that matter least.";
    return {
      kind: 'limit',
      message: `Too many shadow-casting lights or textures, so meshes are not drawn. ${error}`,
      hint,
    };
  }
  const [, noun, used, stage, allowed] = PER_STAGE.exec(error) ?? [];
  const name = noun
    ? `max${noun.replace(/(?:^| )(\w)/g, (_, letter) => letter.toUpperCase())}PerShaderStage`
    : Object.keys(unmetLimits).find((each) => new RegExp(`(exceed|larger than).*\\b${limits[each]}\\b`).test(error));
  if (!name) return oversizedBuffer(error);
  if (unmetLimits[name] >= Number(used ?? 0)) {
    const message = `The scene asks for a ${name} of ${unmetLimits[name]}, and needs more than the ${limits[name]} that this adapter has.`;
    return { kind: 'adapter-limit', message };
  }
  const isMaps = stage === 'Fragment' && /sampled|samplers/.test(noun);
  const message = `A ${stage.toLowerCase()} shader needs ${used} ${noun}, and the device allows ${allowed} (${name}), so its meshes are not drawn.`;
  return {
    kind: 'limit',
    message: isMaps ? `Too many shadow-casting lights or textures. ${message}` : message,
    hint: isMaps ? TOO_MANY_MAPS + orPackMaps(environment) : undefined,
  };
}

/** A pipeline beyond a limit is refused. The further errors and the blank frame that follow are no causes of their own. */
export function withExceededLimit(problems: Problem[], environment: Environment | null): Problem[] {
  const [cause] = problems.flatMap(
    ({ kind, message }) => (kind === 'validation' && environment && exceededLimit(message, environment)) || [],
  );
  return cause ? [cause, ...problems.filter(({ kind }) => kind !== 'validation' && kind !== 'blank')] : problems;
}
