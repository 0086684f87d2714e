// Each form of dependence, names used before they are declared, and a quoted name.
operation glue takes 4 { uses bench  after cut.start + 1  by cut - 1 }
operation cut takes 3 { uses bench }
operation "dry & <set>" takes 5 { after glue.end + 2  makes größe in shelf }
operation pack takes 1 { uses 2 bench  reads größe, box  makes parcel in shelf }
unit bench 2
store shelf 2 reusing
input box in shelf
output parcel
