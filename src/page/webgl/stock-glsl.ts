// `WebGLRenderer` hands WebGL every chunk of a material, used or not. What an author added is what is left without them.

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

export const withoutComments = (code: string): string => code.replace(COMMENT, ' ');

const squeezed = (code: string): string =>
  withoutComments(code)
    .replace(/^\s*#.*/gm, ';')
    .replace(/\s+/g, '');

const STOCK_DISCARD =
  /if\((diffuseColor\.a(<alphaTest|<ALPHATEST|==0\.0|<getAlphaHashThreshold\(vPosition\))|dot\(v(Clip|View)Position,plane\.xyz\)>plane\.w|clipped|clipOpacity==0\.0)\)discard;/g;

export const discardsOfItsOwn = (fragmentCode: string): boolean =>
  squeezed(fragmentCode).replace(STOCK_DISCARD, '').includes('discard;');

const POSITION_WRITE = /(transformed|mvPosition|gl_Position)(?:\.\w+)?[-+*/]?=(?!=)([^;]*);/g;
const STOCK_POSITIONS = [
  /^(vec3\(position\)|position|vec4\(transformed,1\.0?\))$/,
  /^(batching|instance|modelView|projection)Matrix\*mvPosition$/,
  /^(projectionMatrix\*)?(modelViewMatrix|viewMatrix\*modelMatrix)\*(instanceMatrix\*)?vec4\((position|transformed)(\.xyz)?,1\.0?\)$/,
  /^(\(?morphTarget|getMorph\(|\(?(bindMatrixInverse|modelViewMatrix)\*skinned|normal(ize\(objectNormal\))?\*\(texture2D\(displacementMap)/,
  /logDepthBufFC|^(\(gl_Position\.z-1\.0\)\*)?gl_Position\.w$/,
];

const positionsWrittenBy = (vertexCode: string): string[] =>
  [...squeezed(vertexCode).matchAll(POSITION_WRITE)].flatMap(([, name, value]) =>
    STOCK_POSITIONS.some((stock) => stock.test(value)) ? [] : name,
  );

/** Whether it may put vertices elsewhere than three's depth material does. */
export const movesVertices = (vertexCode: string): boolean => positionsWrittenBy(vertexCode).length > 0;

/** Whether it may show them elsewhere than where it looks their shadows up. */
export const bendsView = (vertexCode: string): boolean =>
  positionsWrittenBy(vertexCode).some((name) => name !== 'transformed');

const STOCK_MAP_READER = /^(texture\w*|VSMShadow|get\w*Shadow)$/;

/** Whether the shadow chunk hands a map to a function that three does not have, as PCSS does. */
export const filtersOfItsOwn = (fragmentCode: string): boolean =>
  [...withoutComments(fragmentCode).matchAll(/(\w+)\s*\(\s*shadowMap\s*,/g)].some(
    ([, name]) => !STOCK_MAP_READER.test(name),
  );
