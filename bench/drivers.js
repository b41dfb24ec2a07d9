// Both drivers behind one interface: call(tool, args) gives { error, structured, png }, with the PNG in base64.
// Each is imported on demand, so that a process holds only the one that it measures.

export const DRIVERS = {
  async secondseat() {
    const { Driver } = await import("../dist/index.js");
    const driver = await Driver.create();
    return {
      async call(tool, args) {
        const { isError, content, structuredContent } = await driver.callTool(tool, args);
        if (isError) return { error: content[0].text };
        return { structured: structuredContent, png: content.find(({ type }) => type === "image")?.data };
      },
      close: () => driver.close(),
    };
  },

  async cua() {
    const { CuaDriver } = await import("@trycua/cua-driver");
    const driver = CuaDriver.create(undefined);
    return {
      async call(tool, args) {
        const { isError, text, structuredJson, images } = await driver.callTool(tool, JSON.stringify(args));
        if (isError) return { error: text };
        return { structured: JSON.parse(structuredJson), png: images[0]?.dataBase64 };
      },
      close: () => driver.shutdown(),
    };
  },
};
