import { type ComponentType, useEffect, useState } from 'react';

/** A component that is loaded when first drawn. React's own `lazy` holds back what has loaded for up to 300 ms. */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let Loaded: ComponentType<Props> | undefined;
  return function Lazy(props) {
    const [, redraw] = useState(false);
    useEffect(() => {
      if (Loaded) return;
      load().then(
        (component) => {
          Loaded = component;
          redraw(true);
        },
        // Thrown while drawing, it reaches the error boundary.
        (error) =>
          redraw(() => {
            throw error;
          }),
      );
    }, []);
    return Loaded && <Loaded {...props} />;
  };
}
