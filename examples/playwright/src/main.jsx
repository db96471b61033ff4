import { Canvas } from '@react-three/fiber';
import { StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { WebGPURenderer } from 'three/webgpu';

// Night has the fault: a bias this large lifts the moon's shadows off the crates. Make it 0, and every test passes.
const HOURS = {
  Day: { sky: '#a9cdf0', color: '#ffffff', position: [-4, 10, -6], bias: 0 },
  Dusk: { sky: '#c9784f', color: '#ffb070', position: [8, 6, -4], bias: 0 },
  Night: { sky: '#0e1430', color: '#9db4ff', position: [-5, 8, -8], bias: -0.03 },
};

function Yard({ sky, color, position, bias }) {
  return (
    <>
      <color attach="background" args={[sky]} />
      <ambientLight intensity={0.4} />
      <directionalLight
        name="sky light"
        castShadow
        color={color}
        intensity={2.5}
        position={position}
        shadow-mapSize={[1024, 1024]}
        shadow-camera-far={40}
        shadow-bias={bias}
        shadow-normalBias={0.01}
      />
      <mesh name="ground" rotation-x={-Math.PI / 2} receiveShadow>
        <circleGeometry args={[4.8, 48]} />
        <meshLambertMaterial />
      </mesh>
      {[-2, 0, 2].map((x) => (
        <mesh key={x} name="crate" position={[x, 0.7, 0]} rotation-y={x / 4} castShadow receiveShadow>
          <boxGeometry args={[1, 1.4, 1]} />
          <meshLambertMaterial color="#c98a5a" />
        </mesh>
      ))}
    </>
  );
}

function App() {
  const [hour, setHour] = useState('Day');
  return (
    <>
      <Canvas
        shadows="percentage"
        camera={{ position: [0, 4, 7], fov: 45 }}
        gl={(parameters) => new WebGPURenderer(parameters).init()}
      >
        <Yard {...HOURS[hour]} />
      </Canvas>
      <nav style={{ position: 'fixed', top: 8, left: 8 }}>
        {Object.keys(HOURS).map((name) => (
          <button key={name} type="button" aria-pressed={name === hour} onClick={() => setHour(name)}>
            {name}
          </button>
        ))}
      </nav>
    </>
  );
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
