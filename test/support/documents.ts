// Made-up documents for tests.

export const MARKET = `## Market Evidence

In interviews with 14 clinic managers in March, 11 said that they would pay for reminders that fill freed slots. Today they use Calendly or phone calls, and neither offers a freed slot to a waiting patient.

`;

/** It fills every section that the pid crew requires. */
export const FULL_PID = `# Slot Saver

## Problem

Small clinics lose 12% of their appointments to no-shows, which costs each about $1,200 a month in idle staff time.

## Users

Receptionists at clinics with two to five practitioners, who now phone every patient on the day before a visit.

## Goals

Cut no-shows from 12% to 6% within six months of launch, and free one hour of each receptionist's day.

${MARKET}## Solution and Scope

A text message goes out a day before each visit, and a freed slot is offered to the waiting list. Payments are out of scope.

## Requirements

- When a patient replies NO, the slot is offered to the first waiting patient within 5 minutes.
- The receptionist sees each reply in the calendar within 1 minute.

## Technical Approach and Constraints

It must run on the existing calendar database and one SMS provider. The budget is two engineers for 8 weeks.

## Success Metrics

The no-show rate, read weekly from the calendar, falls to 6% by the end of September in all pilot clinics.

## Risks

- Patients may ignore texts. Mitigation: a phone call follows when no reply comes within 4 hours.
`;

export const PID_WITHOUT_MARKET = FULL_PID.replace(MARKET, "");

export const NOTE = `# Release note

## Summary

The export page now writes spreadsheets as well as plain text files.

## Details

Exports of up to 5,000 rows finish while the user waits. Larger ones arrive by mail.

## Support

Write to the help desk if an export does not arrive.
`;
