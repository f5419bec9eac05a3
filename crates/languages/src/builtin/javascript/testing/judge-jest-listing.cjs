// While tests are listed, this keeps Jest from running their bodies.
"use strict";

/** @type {any} */ (globalThis).beforeEach?.(() => {
  throw new Error("it is only listed");
});
