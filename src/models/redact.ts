const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$/i;

/** Hides the given secrets, those in the environment, and credentials inside URLs. */
export function redact(text: string, secrets: readonly (string | undefined)[] = []): string {
  const fromEnvironment = Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => process.env[name]);
  return [...secrets, ...fromEnvironment]
    .reduce<string>((rest, secret) => (secret && secret.length >= 8 ? rest.replaceAll(secret, "***") : rest), text)
    .replace(/(:\/\/)[^\s/@]{1,500}@/g, "$1***@")
    .replace(/([?&][\w-]{0,30}(?:key|token|secret|password)=)[^\s&"']+/gi, "$1***");
}
