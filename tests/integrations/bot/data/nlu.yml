version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hello there
      - hi
      - hi there
      - hey
      - hey there
      - good morning
      - good evening
      - hello, good morning
      - hi, good evening
      - hey, hello
      - good afternoon
      - hello and good afternoon
      - morning
  - intent: refund
    examples: |
      - I want a refund
      - I need a refund
      - refund my order
      - please refund my order
      - can I get a refund
      - give me my money back
      - I want my money back
      - refund it to my [gold](card) card
      - I want a refund to my [silver](card) card
      - put the money back on my [gold](card) card
      - can I get my money back
      - I need my order refunded
      - please give me a refund
      - refund my money
  - intent: faq/ask_name
    examples: |
      - what is your name
      - tell me your name
      - who are you
      - what are you called
      - do you have a name
      - your name please
      - what's your name
      - can you tell me your name
      - who am I talking to
      - what name do you go by
      - tell me who you are
      - what should I call you
  - intent: faq/ask_hours
    examples: |
      - when do you open
      - when do you close
      - what are your opening hours
      - what time do you open
      - what time do you close
      - are you open today
      - opening hours please
      - when are you open
      - tell me your opening hours
      - how late are you open
      - are you open on sunday
      - what hours are you open
  - intent: out_of_scope
    examples: |
      - weather forecast
      - will it rain tomorrow
      - weather forecast for tomorrow
      - rain or snow tomorrow
      - will it snow
      - forecast rain
      - sunny weather tomorrow
      - will the weather stay sunny
  - lookup: card
    examples: |
      - gold
      - silver
