import type { ReceiverWork } from '../../../model/evidence/trace.ts';
import type { OwnedCommand } from '../../renderer/passes.ts';
import { probeOf } from '../../renderer/probe.ts';
import { sceneDrawsOf } from '../../renderer/read-surface.ts';
import type { RenderCall } from '../../renderer/render-calls.ts';
import { isDepthFormat, targetOf } from '../../renderer/workload/targets.ts';
import { texturesOf } from '../api/bindings.ts';
import { GL } from '../api/context.ts';
import type { GlCommand } from '../api/passes.ts';
import { markTerms, openFragmentShader, plainVertexShader, wrapCalls } from '../replay/glsl.ts';
import type { Replayer, Vary } from '../replay/replayer.ts';

const [NO_MAP, DEPTH_MAP, COLOUR_MAP] = [0, 1, 2];
const TEXTURE_READ =
  /\b(?:texture(?:2D|Cube)?(?:Proj)?(?:Lod|Grad)?(?:Offset|EXT)?|texelFetch(?:Offset)?)\s*\(\s*(\w+)/g;
const NODE_SAMPLER = /uniform [\w ]*sampler\w+ (nodeUniform\d+);/g;

const COUNT_READS = `
uniform int sc_kind;
vec4 sc_work = vec4(0.0);
int sc_kindInTerm = ${NO_MAP};
int sc_enter(int mark) { sc_work.x = 1.0; sc_kindInTerm = sc_kind; return mark; }
${['float', 'vec3', 'vec4'].map((type) => `${type} sc_term(int mark, ${type} term) { sc_kindInTerm = ${NO_MAP}; return term; }`).join('\n')}
int sc_read(int kind) { sc_work.yz += vec2(kind == ${DEPTH_MAP}, kind == ${COLOUR_MAP}); return kind; }`;

/**
 * The material's own shader, made to write whether it evaluated a shadow and how often it read each kind of map. A node
 * material reads its maps by name. The chunks hand theirs to a function, so there every read within a term counts.
 */
const countingVariant: Vary = ({ vertexCode, fragmentCode }) => {
  const named = new Set([...fragmentCode.matchAll(NODE_SAMPLER)].map(([, name]) => name));
  const counted = wrapCalls(
    markTerms(fragmentCode),
    TEXTURE_READ,
    (read, [, name]) => `(sc_read(${named.has(name) ? `sc_kind_${name}` : 'sc_kindInTerm'}), ${read})`,
  );
  const kinds = [...named].map((name) => `uniform int sc_kind_${name};`).join('\n');
  return {
    vertexCode: plainVertexShader(vertexCode),
    fragmentCode: `${openFragmentShader(counted, kinds + COUNT_READS)}out vec4 sc_counts;\nvoid main() { sc_main(); sc_counts = sc_work * sc_work.x; }`,
  };
};

/** A map is a texture that shadow work wrote. An opaque surface replaces the work of what it hides; a blended one adds to it. */
function draw(replayer: Replayer, command: GlCommand): void {
  const { gl } = replayer;
  const { program, blends, writesColour, writesDepth } = command.pipeline;
  const { locate } = replayer.prepare(command, countingVariant);
  for (const sampler of program.samplers) {
    const map = texturesOf(command, sampler).find(targetOf);
    const kind = map ? (isDepthFormat(map.format) ? DEPTH_MAP : COLOUR_MAP) : NO_MAP;
    gl.uniform1i(locate(sampler.name.endsWith('ShadowMap[0]') ? 'sc_kind' : `sc_kind_${sampler.name}`), kind);
  }
  if (blends) replayer.add();
  gl.colorMask(writesColour, writesColour, writesColour, writesColour);
  gl.depthMask(writesDepth);
  replayer.issue(command);
}

export function readReceiverWork(replayer: Replayer, call: RenderCall): Required<ReceiverWork> {
  const { gl } = replayer;
  const drawn = sceneDrawsOf(call) as OwnedCommand<GlCommand>[];
  const pass = call.passes.find(({ commands }) => commands.includes(drawn[0]));
  const total = { receiverPixels: 0, depthReads: 0, colourReads: 0, operations: 0 };
  if (!pass) return total;
  const { width, height } = pass.attachments[0].info;
  const work = replayer.probe(() => {
    replayer.linkAll(drawn, countingVariant);
    gl.getExtension('EXT_color_buffer_float');
    replayer.target(width, height, GL.RGBA16F, GL.DEPTH_COMPONENT32F);
    gl.clearBufferfv(GL.DEPTH, 0, [probeOf(call.renderer).isDepthReversed ? 0 : 1]);
    for (const command of drawn) draw(replayer, command);
    return replayer.read(new Float32Array(width * height * 4), width, height);
  });
  for (let at = 0; at < work.length; at += 4) {
    if (work[at] > 0) total.receiverPixels++;
    total.depthReads += work[at + 1];
    total.colourReads += work[at + 2];
  }
  return total;
}
