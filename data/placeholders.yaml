# What fills a placeholder whose file has no values for it. All of it is model-written.
#   names:      a placeholder's whole name, with or without `name` after it, as in `station_name`
#   endings:    the same, or its last words, as in `return_date`
#   is_english: in a phrase of another language, only the values with no small letter are used

phone:
  endings: [phone, telephone, phonenumber, mobilenumber, contactnumber, phoneno]
  names: [mobile, cell, tel, fax]
  values: [
    "555 0142", "020 7946 0018", "+1 202 555 0173", "01632 960481", "(415) 555-0126", "2025550198",
    "+44 113 496 0732", "303-555-0164", "0491 570 156", "07700900025", "+61 2 5550 4321", "6175550119",
    "0161 496 0254", "212.555.0187", "+447700900763", "030 23125 408",
  ]
email:
  endings: [email, emailaddress, emailid]
  names: [mail]
  values: [
    info@example.com, j.smith@example.org, anna92@example.net, contact@shop.example, m_lee@example.com,
    first.last@mail.example, tom@example.org, sales@example.net, rk1987@example.com, me@home.example,
  ]
postcode:
  endings: [zip, zipcode, postcode, postalcode, pincode]
  values: ["94110", "SW1A 2AA", "560001", "10115", "M5V 2T6", "75008", "30301", "EH1 3QR", "2000", "110017"]
address:
  endings: [street, streetaddress, homeaddress, deliveryaddress, shippingaddress, billingaddress]
  names: [address, postaladdress]
  is_english: true
  values: [
    12 High Street, 480 Oak Avenue, 7 Station Road, 1500 Market St, 23 Mill Lane, 9 Park Drive,
    "flat 4, 61 King's Road", 305 Elm Boulevard, 88 Harbour Way, 2 Church Square,
  ]
country:
  endings: [country]
  names: [nation]
  is_english: true
  values: [
    France, Japan, Brazil, Canada, India, Germany, Kenya, Mexico, Italy, Australia, the UK, the US,
    Turkey, China, Spain, Egypt,
  ]
city:
  endings: [city, town, airport, location]
  names: [destination, origin, place, station, region]
  values: [
    London, New York, Paris, Tokyo, Chicago, Berlin, Manchester, Mumbai, Sydney, Toronto, Rome, Austin,
    Bristol, Lisbon, Cairo, San Francisco, Edinburgh, Seattle, Amsterdam, Nairobi, Oxford, Boston,
    Singapore, Munich, York, Denver, Barcelona, Delhi, Liverpool, Oslo, Los Angeles, Prague, Dubai,
    Birmingham, Mexico City, Warsaw, Miami, Seoul, Norwich, Zurich,
  ]
duration:
  endings: [duration]
  names: [period, interval]
  is_english: true
  values: [10 minutes, an hour, two days, 30 seconds, a week, 3 hours, half an hour, six months, 45 mins, 5 nights]
date:
  endings: [date, datetime, birthday]
  names: [day, when, weekday, dob]
  is_english: true
  values: [
    tomorrow, Monday, March 3, today, Friday, the 14th, next week, Saturday, 12/05, this weekend,
    Tuesday, 21 June, tonight, Sunday, next Thursday, October 30th, Wednesday, "2025-08-19",
    "3/11", "28/02/2026",
  ]
time:
  endings: [time]
  names: [hour]
  is_english: true
  values: [3 pm, noon, "7:30", 9am, "18:45", half past six, midnight, 10 o'clock, "8:15 am", five, "11:00", "16:20"]
currency:
  endings: [currency]
  is_english: true
  values: [dollars, euros, pounds, yen, rupees, USD, francs, pesos, EUR, yuan]
money:
  endings: [amount, price, cost, budget]
  names: [money, sum, unitcurrency]
  is_english: true
  values: [$20, 50 dollars, "100", 15 euros, £250, "1,000", 9.99 USD, five hundred, 75 pounds, €40]
colour:
  endings: [color, colour]
  is_english: true
  values: [red, blue, black, white, green, yellow, grey, pink, purple, orange, brown, dark blue]
size:
  names: [size]
  is_english: true
  values: [small, large, medium, XL, extra large, regular, "10", "42", M, tall]
language:
  endings: [language, lang]
  is_english: true
  values: [Spanish, French, German, Chinese, English, Arabic, Hindi, Italian, Japanese, Portuguese]
drink:
  endings: [drink, beverage]
  names: [coffee]
  is_english: true
  values: [
    latte, orange juice, beer, green tea, cola, espresso, red wine, water, hot chocolate, lemonade,
    cappuccino, milkshake,
  ]
cuisine:
  endings: [cuisine]
  is_english: true
  values: [Italian, Chinese, Indian, Mexican, Thai, vegan, Japanese, French, Greek, seafood]
food:
  endings: [food, dish, topping, ingredient]
  names: [meal, recipe, pizza, snack]
  is_english: true
  values: [
    pizza, chicken, salad, mushrooms, burger, pasta, sushi, cheese, curry, pancakes, pepperoni, soup,
    fries, tacos, rice, chocolate cake,
  ]
genre:
  endings: [genre]
  is_english: true
  values: [rock, hip hop, classical, pop, jazz, country, techno, comedy, blues, reggae, metal, folk]
artist:
  endings: [artist, singer, musician]
  names: [band]
  values: [
    the Beatles, Taylor Swift, Drake, Mozart, Queen, Beyonce, Bob Marley, Daft Punk, Nirvana, Rihanna,
    Miles Davis, ABBA, Eminem, Radiohead, Shakira, Elvis Presley,
  ]
title:
  endings: [song, album, movie, film]
  names: [track, title, book, show, podcast, songtitle, movietitle, booktitle]
  values: [
    Let It Be, Thriller, Purple Rain, Dancing Queen, Hotel California, Shape of You, Blue Moon,
    Wonderwall, Titanic, Rolling in the Deep, Despacito, Jaws, Born to Run, Hallelujah, Star Wars, Imagine,
  ]
playlist:
  endings: [playlist]
  is_english: true
  values: [running, chill, party, road trip, study, favourites, summer hits, sleep]
code:
  endings: [ordernumber, orderno, orderid, trackingnumber, trackingid, accountnumber, invoicenumber, ticketnumber, ticketid,
    customerid, bookingid, referencenumber, serialnumber]
  names: [id, code, reference, ref, serial, otp, pin, sku]
  values: [
    "48213", A7731, "#90455", ORD-20418, "100293847", XK29PL, "5512", 77-3109, B0042981, "630071",
    INV2291, "884120395", RT-88, "2047",
  ]
product:
  endings: [product]
  names: [item, goods, device]
  is_english: true
  values: [
    shoes, laptop, jacket, headphones, sofa, milk, phone charger, t-shirt, washing machine, backpack,
    shampoo, lamp, camera, batteries, bicycle, watch,
  ]
number:
  endings: [count, quantity, qty, integer]
  names: [number, num, cardinal, age, guests, people, n]
  is_english: true
  values: ["2", three, "5", "12", one, "4", ten, "25", "7", two, "40", six]
person:
  endings: [person, firstname, lastname, surname, givenname, fullname, recipient]
  names: [name, user, contact, friend, customer]
  values: [
    Maria, David, Aisha, Tom, Wei, Sarah, Carlos, Emma, Raj, Michael, Olga, James, Yuki, Anna, Omar,
    Peter, Chloe, Kwame, Laura, Daniel, Mei, Ivan, Sofia, Ben, Amara, Lucas, Hannah, Ali, Kate, Diego,
    Smith, Nina, Sam, Garcia, Leila, George, Ingrid, Arjun, Julia, Mark,
  ]
