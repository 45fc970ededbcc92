"""Takes out a lens's distortion. Usage: undistort.py PHOTO RESULT FX FY CX CY K1 K2 P1 P2 [K3]"""

import sys

import cloom

if __name__ == "__main__":
    fx, fy, cx, cy, *coefficients = map(float, sys.argv[3:])
    camera = [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]]
    cloom.save(cloom.undistort(cloom.load(sys.argv[1]), camera, coefficients), sys.argv[2])
