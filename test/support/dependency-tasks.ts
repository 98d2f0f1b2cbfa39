// Scripts for the scripted agent in the workspace of `fixtures/shop`. Nothing there depends on these two packages.

export const breakGreeting = `sed -i.local s/hello/bye/ libs/lib/src/lib.js; rm libs/lib/src/*.local`;

/** After this, the test of `other` fails wherever the package is missing. */
export const use = (name) => `echo "import '${name}';" >> apps/other/src/shout.js`;

/** What an agent without a network does. */
export const declareLeftPad = `node -e '
const file = "apps/other/package.json";
const manifest = JSON.parse(fs.readFileSync(file));
manifest.dependencies["left-pad"] = "1.3.0";
fs.writeFileSync(file, JSON.stringify(manifest, null, 2) + "\\n");'`;
