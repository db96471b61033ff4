import { materialColor, vec4 } from 'three/tsl';
import { type Material, NoBlending, type Node, NodeMaterial } from 'three/webgpu';
import { type CasterMaterial, MaterialSource, testsAlpha } from './caster-sources.ts';

const OPAQUE = vec4(0, 0, 0, 1);

/** three copies a caster's alpha, mask, side and deformation onto an override that has this flag. */
export function createShadowMaterial(): NodeMaterial {
  return Object.assign(new NodeMaterial(), {
    name: 'ShadowMaterial',
    isShadowPassMaterial: true,
    colorNode: OPAQUE,
    blending: NoBlending,
    fog: false,
    forceSinglePass: true,
  });
}

/** Gives an override the parts of a cut-out that three leaves out of its shadow pass. */
export function copyCutOut(
  material: CasterMaterial & Partial<Omit<NodeMaterial, keyof Material>>,
  override: NodeMaterial,
): void {
  // A mask that is made for the shadow is the author's last word on it.
  const cuts = testsAlpha(material) && !material.maskShadowNode;
  const colour = (material.colorNode ?? (material.map ? materialColor : OPAQUE)) as Node<'vec4'>;
  Object.assign(override, {
    // From r188 three looks at the colour's alpha for `alphaTest`, and not for `alphaTestNode`.
    colorNode: cuts && material.alphaTestNode ? vec4(0, 0, 0, vec4(colour).a) : OPAQUE,
    map: cuts ? material.map : null,
    color: Reflect.get(material, 'color'),
    opacity: cuts ? material.opacity : 1,
    vertexColors: cuts && material.vertexColors,
    alphaHash: cuts && material.alphaHash,
    opacityNode: (cuts && material.opacityNode) || null,
    alphaTestNode: (cuts && material.alphaTestNode) || null,
  });
}

/**
 * One override for each caster material. With a single shared one, three keeps drawing a caster with the
 * pipeline that it first built, and a cache would keep the wrong depth for good.
 */
export class ShadowMaterials {
  private readonly entries = new Map<Material, { override: NodeMaterial; source: MaterialSource; revision: number }>();

  /** `pass` differs between passes, so that a material is examined once in each. */
  overrideFor(material: Material, pass: number): NodeMaterial {
    let entry = this.entries.get(material);
    if (!entry) {
      entry = { override: createShadowMaterial(), source: new MaterialSource(material), revision: 0 };
      this.entries.set(material, entry);
      material.addEventListener('dispose', this.release);
    }
    if (entry.revision !== entry.source.refresh(pass)) {
      entry.revision = entry.source.revision;
      copyCutOut(material, entry.override);
      entry.override.needsUpdate = true;
    }
    return entry.override;
  }

  dispose(): void {
    for (const target of this.entries.keys()) this.release({ target });
  }

  private readonly release = ({ target }: { target: Material }): void => {
    target.removeEventListener('dispose', this.release);
    this.entries.get(target)?.override.dispose();
    this.entries.delete(target);
  };
}
