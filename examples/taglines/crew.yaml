# quorate run examples/taglines/crew.yaml --brief "A bookkeeping app for small shops"
name: taglines
inputs:
  mine: { description: 'A tagline of your own, as {"tagline": "…"}.' }
agents:
  writer: { prompt: You write one tagline for the product in the brief. }
  customer: { prompt: You are the customer in the brief. You want to know at once what you would get. }
  brand: { prompt: You lead the brand. You want a line that people remember. }
  legal: { prompt: You review advertising for claims that the company cannot back. }
records:
  tagline:
    type: object
    properties: { tagline: { type: string, maxLength: 60 } }
    required: [tagline]
agent: writer
record: tagline
candidates: { count: 3, inputs: [mine], tally: borda, tie: ask }
panel:
  reviewers: { customer: { weight: 2 }, brand: {}, legal: { veto: true } }
exits:
  consensus: { action: accept }
