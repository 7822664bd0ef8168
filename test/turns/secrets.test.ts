import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { hasSecretName, summarizePrompt } from "../../src/turns/secrets.ts";
import { getPropertyOptions } from "../support/properties.ts";

test.each([
  ["use API_KEY=abc for it", "use API_KEY=*** for it"],
  ['set {"password": "two words"} there', 'set {"password": ***} there'],
  ["the password is swordfish", "the password is ***"],
  ["log in with password hunter22 please", "log in with password *** please"],
  ["connect to postgres://me:p@ss@db/x", "connect to postgres://me:***@db/x"],
  ["curl -H 'Authorization: Bearer abc123def' -u me:pw x", "curl -H 'Authorization: Bearer ***' -u me:*** x"],
  ["run mysql -uroot -pSECRET shop", "run mysql -uroot -p*** shop"],
  ["the password for prod is swordfish, thanks", "the password for prod is *** thanks"],
  ["API key for the staging account: swordfish", "API key for the staging account: ***"],
  ["the token for ci is abc123def", "the token for ci is ***"],
  ["my pin is 4821", "my pin is ***"],
  ["change the admin password to swordfish", "change the admin password to ***"],
  ["use swordfish as the db password", "use *** as the db password"],
  ["connect as root with password swordfish", "connect as root with password ***"],
  ["log in with admin / swordfish", "log in with admin / ***"],
  ["DB_PW=swordfish make", "DB_PW=*** make"],
  ["CREATE USER a IDENTIFIED BY 'two words';", "CREATE USER a IDENTIFIED BY ***;"],
  ["sqlplus scott/tiger@db", "sqlplus scott/***@db"],
  ["sqlcmd -U sa -P swordfish", "sqlcmd -U sa -P ***"],
  ["7z x -pswordfish a.7z", "7z x -p*** a.7z"],
  ["htpasswd -bc users me swordfish", "htpasswd -bc users me ***"],
  ["echo swordfish | sudo -S ls", "echo *** | sudo -S ls"],
  ["curl --user=me:swordfish x", "curl --user=me:*** x"],
  ["run it --token abc now", "run it --token *** now"],
  [`try sk-ant-${"x".repeat(30)}`, "try ***"],
  [`try ghp_${"x".repeat(36)} and AKIA${"X".repeat(16)}`, "try *** and ***"],
  ["with 3f9a1c0b7e2d4a6f8b1c3d5e7f9a0b2c", "with ***"],
  ["with wJalrXUtnFEMI/K7MDENG/bPxRfiCYzQ3mPLEKEY", "with ***"],
  ["-----BEGIN PRIVATE KEY----- abc", "***"],
  ["\n first \x1b[2Jline\r\nsecond", "first  [2Jline"],
])("masks %j", (prompt, summary) => expect(summarizePrompt(prompt)).toBe(summary));

test.each([
  "fix the password reset page and add basic authentication",
  "rename getUserAccountSettingsById in src/components/v2/UserProfile2.tsx",
  "the token for this rule is wrong, so pin the version and run mkdir -p out",
  "see https://example.com:8080/a/b and the token parser",
])("keeps %j", (prompt) => expect(summarizePrompt(prompt)).toBe(prompt));

test("a key is masked wherever the cut falls, and a summary is one short line", async () => {
  const key = fc.stringMatching(/^ghp_[A-Za-z0-9]{36}$/);
  await fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 250, size: "max" }), key, (text, key) => {
      const summary = summarizePrompt(`${text} ${key}`);
      expect(summary).not.toContain(key.slice(0, 8));
      expect(summary).toMatch(/^\P{Cc}{0,200}$/u);
    }),
    getPropertyOptions(),
  );
});

test("secret-looking names", () => {
  const secret = [".env", "a/.env.local", "prod.env", "id_rsa", "a/b.pem", ".npmrc", "secrets.yaml", ".aws/config"];
  const plain = [".env.example", "id_rsa.pub", "src/secrets.ts", "src/env.ts", "credentials/index.ts", "key.ts"];
  secret.push(".env~", "secrets.yaml.bak", "k.pem.orig", ".npmrc.old.1", "prod.env.local", "a.tfstate.backup");
  secret.push("secrets.prod.yaml", "a.tfvars.json", "credentials.json.20270105");
  plain.push("secrets.example.yaml", "key.ts.bak", "docs/env.1", "~");
  expect([...secret, ...plain].filter(hasSecretName)).toEqual(secret);
});
