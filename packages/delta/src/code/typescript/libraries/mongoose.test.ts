import { examples } from '../examples.test-support.js';

const reads = examples({ libraries: true, header: "import mongoose, { Document, model, Schema } from 'mongoose';" });
const id = '(_id=id)~: ObjectId | ~null';

reads(
  'a definition gives its paths, and the timestamps that it asks for',
  `const tripSchema = new Schema({ from: { type: String, required: true }, note: String, seats: { type: Number, default: 1 },
     kind: { type: String, enum: ['van', 'bus'], required: [true, 'Say which'] }, tags: [String],
     rider: { type: Schema.Types.ObjectId, ref: 'Rider', required: true } }, { timestamps: { updatedAt: false } });`,
  {
    tripSchema: `${id}; from: string; note?: string | ~null; seats~: number | ~null; kind: 'bus' | 'van'; tags~: string[] | ~null; rider: ObjectId; (createdAt)~: datetime | ~null`,
  },
);
reads(
  'nested paths, subdocuments and a path named type are told apart',
  `const stop = new Schema({ at: { type: Date, required: true } }, { _id: false });
   const trip = new Schema({ stops: [stop], place: { type: { type: String, required: true } } }, { _id: false });`,
  { trip: 'stops~: { at: datetime }[] | ~null; place~: { type: string } | ~null' },
);
reads(
  "a typed schema is read as written, and its interface without Document's members",
  `interface TripDoc extends Document { from: string; forgotten: string }
   const schema = new Schema<TripDoc>({ from: { type: String, required: true } });
   export const Trip = model<TripDoc>('Trip', schema);`,
  {
    schema: `[Trip] ${id}; from: string`,
    Trip: `from: string; ${id}`,
    TripDoc: '(_id): ObjectId; from: string; forgotten: string',
  },
);
reads(
  'a model that is only registered is found under that name',
  `export default mongoose.models.Trip || mongoose.model('Trip', new Schema({ n: { type: Number, required: true } }));`,
  { Trip: `${id}; n: number` },
);
reads(
  'CommonJS is read, with values from another file',
  {
    'kinds.js': `const kinds = ['van', 'bus'];\nmodule.exports = { kinds };`,
    'trip.js': `const mongoose = require('mongoose'); const { kinds } = require('./kinds');
      const tripSchema = mongoose.Schema({ kind: { type: String, enum: kinds, required: true } });
      tripSchema.add({ n: { type: Number, required: true } });
      module.exports = mongoose.model('Trip', tripSchema);`,
  },
  { Trip: `kind: 'bus' | 'van'; n: number; ${id}` },
);
reads(
  'values that are computed are not taken for any text',
  `const trip = new Schema({ kind: { type: String, enum: Object.keys({ van: 1 }), required: true } }, { _id: false });`,
  { trip: 'kind: enum' },
);
reads(
  'an inferred type has the paths of its schema',
  `const schema = new Schema({ from: { type: String, required: true }, note: String });
   type Trip = mongoose.InferSchemaType<typeof schema>;`,
  { Trip: 'from: string; note?: string | ~null' },
);
reads(
  'paths spread from a file that is missing leave the schema unresolved',
  `import { audit } from './gone';\nconst trip = new Schema({ ...audit, from: String });`,
  { trip: /"\.\/gone"/ },
);
reads(
  "a class of Nest's mongoose has what mongoose adds, and none of Document's members",
  `import { Prop, Schema } from '@nestjs/mongoose';
   @Schema({ timestamps: true }) class Trip { @Prop({ required: true }) from: string; @Prop() note: string }
   @Schema() class Stop extends Document { @Prop({ required: true }) place: string }`,
  {
    Trip: '(_id=id)~: ObjectId | ~null; (createdAt)~: datetime | ~null; (updatedAt)~: datetime | ~null; from: string; note~: string | ~null',
    Stop: '(_id): ObjectId; place: string',
  },
);
