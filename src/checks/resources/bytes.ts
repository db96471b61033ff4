import type { Target } from '../../model/evidence/resources.ts';
import type { Diagnosis } from '../../model/result/finding.ts';
import { formatAmount } from '../../model/result/format-amount.ts';
import { derivedQuantity, measuredQuantity, type Quantities, type Quantity } from '../../model/result/quantity.ts';

const SOURCE = 'textures written by shadow passes, as createTexture was asked for them; the largest total of any frame';

const bytesOf = (targets: Target[]): number => targets.reduce((total, { bytes }) => total + bytes, 0);
const isDepth = ({ format }: Target): boolean => format.startsWith('depth');

/** One term for each format, so that the formula stays short however many maps there are. */
function nominalBytes(targets: Target[]): Quantity {
  const inputs: Record<string, number> = {};
  const terms = new Set<string>();
  let value = 0;
  for (const { format, width, height, layers, texelBytes } of targets) {
    const name = format.replaceAll('-', '_');
    inputs[`${name}Texels`] = (inputs[`${name}Texels`] ?? 0) + width * height * layers;
    inputs[`${name}Bytes`] = texelBytes;
    terms.add(`${name}Texels * ${name}Bytes`);
    value += width * height * layers * texelBytes;
  }
  const source = 'width x height x layers x bytes a texel, over the shadow targets: a lower bound';
  return derivedQuantity(value, 'bytes', source, [...terms].join(' + ') || '0', inputs);
}

export function byteNumbers(all: Target[]): Quantities {
  const targets = all.filter(({ role }) => role === 'shadow');
  const bytes = (some: Target[], source = SOURCE): Quantity => measuredQuantity(bytesOf(some), 'bytes', source);
  return {
    'shadow.bytes': bytes(targets),
    'shadow.depthBytes': bytes(targets.filter(isDepth)),
    'shadow.colourBytes': bytes(targets.filter((target) => !isDepth(target))),
    'shadow.nominalBytes': nominalBytes(targets),
    'shadow.targets': measuredQuantity(targets.length, 'count', SOURCE),
    'contact.bytes': bytes(
      all.filter(({ role }) => role === 'contact'),
      SOURCE.replace('shadow', 'contact'),
    ),
  };
}

/** Where the shadow bytes go. */
export function diagnoseBytes(all: Target[]): Diagnosis[] {
  const targets = all.filter(({ role }) => role === 'shadow').sort((a, b) => b.bytes - a.bytes);
  if (targets.length === 0) return [];
  const ofLight = (light?: string): Target[] => targets.filter((target) => target.light === light);
  const lights = [...new Set(targets.map(({ light }) => light))];
  const [light] = lights.sort((a, b) => bytesOf(ofLight(b)) - bytesOf(ofLight(a)));
  const { name, width, height, layers, format, bytes } = ofLight(light)[0];
  const size = `${width}x${height}${layers > 1 ? `x${layers}` : ''} ${format}, ${formatAmount(bytes, 'bytes')}`;
  const colourBytes = bytesOf(targets.filter((target) => !isDepth(target)));
  const colour =
    colourBytes > 0
      ? ` Colour attachments take ${formatAmount(colourBytes, 'bytes')}; from r188 three leaves them out of plain maps.`
      : '';
  const share =
    lights.length > 1 && light ? `${light} has most, ${formatAmount(bytesOf(ofLight(light)), 'bytes')}. Its` : 'The';
  const message = `${targets.length} shadow targets take ${formatAmount(bytesOf(targets), 'bytes')}. ${share} largest is "${name}" (${size}).`;
  const hint = `Halving a map's side frees three quarters of its bytes and doubles its texel's width; or use fewer maps.${colour}`;
  return [{ rule: 'resources/bytes', kind: 'budget', message, hint, light }];
}
