"""Made-up classes, in the forms that Canvas and Moodle export."""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Lab 0 (10),Lab 1 (11),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,20.00,(read only)
"Doe, Jane",101,0042,jdoe,,A,5.00,,100
"Doe, Jane",102,0043,jdoe2,,B,4.00,,80
"Ng, Zoë",103,0044,zng,,A,3.00,,60
"O'Neil, Sam",104,0045,soneil,,B,,,
"Student, Test",999,,4f2a,,A,,,
"""

CANVAS_GROUPS = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Doe, Jane",101,0042,jdoe,A,Red Pandas,5,
"Ng, Zoë",103,0044,zng,A,Red Pandas,5,
"Doe, Jane",102,0043,jdoe2,B,Owls,6,
"""

_LATE = "Submitted for grading - 1 day 2 hours late"
_EXTENDED = "Submitted for grading - Extension granted until: Thursday, 8 October 2026, 11:59 PM"
MOODLE = f"""\
\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade",\
"Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 701","Jane Doe",jdoe@example.edu,"Submitted for grading",,100.00,Yes,\
"Monday, 5 October 2026, 11:59 PM",-,
"Participant 702","Zoë Ng",zng@example.edu,"{_LATE}",,100.00,Yes,\
"Wednesday, 7 October 2026, 1:59 AM",-,
"Participant 703","Li_Lei",li@example.edu,"{_EXTENDED}",,100.00,Yes,\
"Thursday, 8 October 2026, 9:00 AM",-,
"Participant 704","Sam O'Neil",sam@example.edu,"No submission",,100.00,Yes,-,-,
"""

MOODLE_TEAMS = """\
Identifier,"Full name",Status,Group,Grade,"Maximum Grade","Last modified (grade)"
"Participant 1","Jane Doe","Submitted for grading","Team 1",,10.00,-
"Participant 2","Zoë Ng","Submitted for grading","Team 1",,10.00,-
"Participant 3","Li Lei","Submitted for grading",Red_Pandas,,10.00,-
"Participant 4","Sam O'Neil","No submission","Team 3",,10.00,-
"""
