import { examples } from './examples.test-support.js';

const reads = examples({ libraries: true });

reads(
  "TypeORM's options say what is nullable, filled in and named otherwise",
  `import { BaseEntity, Column, CreateDateColumn, DeleteDateColumn, Entity, PrimaryGeneratedColumn } from 'typeorm';
   abstract class Row extends BaseEntity { @PrimaryGeneratedColumn() id: number; @CreateDateColumn() createdAt: Date }
   @Entity('trips') class TripEntity extends Row {
     @Column({ name: 'start_place' }) from: string;
     @Column({ nullable: true }) note: string;
     @Column({ default: 1 }) seats: number;
     @Column('decimal') fare: string;
     @DeleteDateColumn() deletedAt: Date;
   }`,
  {
    TripEntity:
      '[trips] id~: number; createdAt~: datetime; from=start_place: string; note~: string | null; seats~: number; fare: decimal; deletedAt~: datetime | null',
  },
);
reads(
  "TypeORM's relations are incidental, also when lazy or wrapped",
  `import { Entity, JoinColumn, ManyToOne, OneToMany, type Relation } from 'typeorm';
   class Rider { id: string }
   @Entity() class Trip {
     @ManyToOne(() => Rider, { nullable: false }) @JoinColumn({ name: 'owner_id' }) rider: Relation<Rider>;
     @OneToMany(() => Rider, 'trip') guests: Promise<Rider[]>;
   }`,
  { Trip: '(rider=owner_id)~: Rider; (guests)~: Rider[] | ~null' },
);
reads(
  "an entity's undecorated property is incidental, and a question mark does not make a column optional",
  `import { Column, Entity } from 'typeorm';
   @Entity() class Trip { @Column() from?: string; cached: number }`,
  { Trip: 'from~: string | ~null; (cached): number' },
);
reads(
  'options are found behind a constant, and a decorator behind another name',
  `import { Column as Stored } from 'typeorm';
   const loose = { nullable: true };
   class Trip { @Stored(loose) a: string; @Stored({ ...loose, name: 'bee' }) b: string }`,
  { Trip: 'a~: string | null; b=bee~: string | null' },
);
reads(
  'options are found in another file',
  {
    'options.ts': 'export const loose = { nullable: true };',
    'trip.ts': `import { Column } from 'typeorm'; import { loose } from './options';
      export class Trip { @Column(loose) a: string; @Column({ ...loose }) b: string }`,
  },
  { Trip: 'a~: string | null; b~: string | null' },
);
reads(
  "MikroORM's wrappers give way to what they hold",
  `import { Collection, Entity, ManyToMany, ManyToOne, type Opt, OptionalProps, PrimaryKey, Property, type Ref } from '@mikro-orm/core';
   class Rider { id!: number }
   @Entity({ tableName: 'trips' }) class Trip {
     [OptionalProps]?: 'seats';
     @PrimaryKey() id!: number;
     @Property({ fieldName: 'made' }) createdAt = new Date();
     @Property() seats!: number & Opt;
     @Property() at!: Opt<Date>;
     @Property({ nullable: true }) note?: string;
     @ManyToOne() rider!: Ref<Rider>;
     @ManyToMany() guests = new Collection<Rider>(this);
   }`,
  {
    Trip: '[trips] id~: number; createdAt=made~: datetime; seats~: number; at~: datetime; note~: string | null; (rider)~: Rider | ~null; (guests)~: Rider[] | ~null',
  },
);
reads(
  "Nest's mapped types inherit their fields",
  `import { IntersectionType, OmitType, PartialType, PickType } from '@nestjs/mapped-types';
   class Create { from: string; seats: number }
   class Keyed { id: string }
   class Update extends PartialType(Create) { reason: string }
   class Picked extends PickType(Create, ['from'] as const) {}
   class Omitted extends OmitType(Create, ['from']) {}
   class Both extends IntersectionType(Create, Keyed) {}
   class Nested extends PartialType(OmitType(Both, ['seats'] as const)) {}`,
  {
    Update: 'from?: string; seats?: number; reason: string',
    Picked: 'from: string',
    Omitted: 'seats: number',
    Both: 'from: string; seats: number; id: string',
    Nested: 'from?: string; id?: string',
  },
);
reads(
  'what Swagger and class-validator say is read without their typings',
  `import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger'; import { IsOptional } from 'class-validator';
   class Trip { @ApiProperty({ nullable: true }) a: string; @ApiPropertyOptional() b: string; @IsOptional() c?: string }`,
  { Trip: 'a: string | null; b~: string; c?: string | ~null' },
);
reads(
  'a service is no model',
  `import { Injectable } from '@nestjs/common';\n@Injectable() export class Trips { limit = 10 }`,
  { Trips: undefined },
);
reads(
  'an entity that is defined without decorators is read too',
  `import { defineEntity, p } from '@mikro-orm/core'; import { EntitySchema } from 'typeorm';
   const Trip = defineEntity({ name: 'Trip', properties: { from: p.string(), note: p.string().nullable(), seats: p.integer().default(1) } });
   const Stop = new EntitySchema<{ place: string }>({ name: 'Stop', columns: { place: { type: String } } });`,
  { Trip: 'from: string; note~: string | null; seats~: number', Stop: 'place: string' },
);
