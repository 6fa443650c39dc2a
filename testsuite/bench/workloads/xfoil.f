C     usage: xfoil AIRFOIL
C     The viscous flow round a four-digit NACA airfoil, at six angles of
C     attack.  Prints the lift and the drag at each.
      PROGRAM POLAR
      INCLUDE 'XFOIL.INC'
      CHARACTER*8 DIGITS
      CALL GET_COMMAND_ARGUMENT (1, DIGITS)
      READ (DIGITS, *) NUMBER
C     XFOIL's own log would show how each iteration converges.
      OPEN (6, FILE='/dev/null')
      OPEN (60, FILE='/dev/stdout')
      CALL INIT
      NPAN = 280
      CALL NACA (NUMBER)
      REINF1 = 1E6
      LVISC = .TRUE.
      LALFA = .TRUE.
      DO IANGLE = 0, 5
        ADEG = IANGLE
        ALFA = DTOR * ADEG
        QINF = 1
        CALL SPECAL
        LWAKE = .FALSE.
        LVCONV = .FALSE.
        CALL VISCAL (50)
        IF (.NOT. LVCONV) ERROR STOP 'no convergence'
        WRITE (60, '(2ES25.17)') CL, CD
      END DO
      END

C     Nothing is plotted, so these stand for the library that draws on X11.
      SUBROUTINE PLINITIALIZE
      END
      SUBROUTINE COLORSPECTRUMHUES
      END
