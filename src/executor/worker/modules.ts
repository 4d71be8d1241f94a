const loaded = new Map<string, Promise<unknown>>()

/** `import`, which is slow even for a module that it has loaded. */
export function loadModule<Module>(url: string): Promise<Module> {
  if (!loaded.has(url)) loaded.set(url, import(url))
  return loaded.get(url) as Promise<Module>
}
